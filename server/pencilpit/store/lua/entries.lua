-- {ENTRY, entries, progress, versions or '', key, version, before, after} stores an entry, whose
-- JSON is `before`, its number, and `after`. Numbering it here lets a crowd enter without a race.
local function entry(w)
  local entries_key, progress_key, versions_key, key, version, before, after = unpack(w, 2)
  local stored, number = redis.call('HGET', entries_key, key)
  if stored then
    number = cjson.decode(stored)[3]
    redis.call('HINCRBY', progress_key, 'epoch', 1)  -- a plan may rest on its old terms
  else
    number = redis.call('HINCRBY', progress_key, 'entries', 1) - 1
  end
  redis.call('HSET', entries_key, key, before .. string.format('%d', number) .. after)
  local roster = redis.call('HINCRBY', progress_key, 'roster', 1)
  if versions_key ~= '' then
    redis.call('ZADD', versions_key, roster, version)
  end
end
