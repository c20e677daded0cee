#!lua flags=no-writes
-- All the keys under one hash tag, as of one instant: their Items (see backup/archive.py), and
-- apart from those just the names of ended matches' records, which never change. Indexes are left
-- out, as they follow from the matches; the last value says whether there were any.

local revisions_key, base, match_base = KEYS[1], ARGV[1], ARGV[2]
local index_key, index_base = ARGV[3], ARGV[4]
local call = redis.call

local read = {
  string = function(key) return {call('GET', key)} end,
  hash = function(key) return call('HGETALL', key) end,
  list = function(key) return call('LRANGE', key, 0, -1) end,
  set = function(key) return call('SMEMBERS', key) end,
  zset = function(key) return call('ZRANGE', key, 0, -1, 'WITHSCORES') end,
}

local unfinished = {}
for _, id in ipairs(call('HKEYS', revisions_key)) do
  unfinished[match_base .. id] = true
end

local items, records, indexed = {}, {}, 0
for _, key in ipairs(call('KEYS', base .. '*')) do
  if string.find(key, match_base, 1, true) == 1 and not unfinished[key] then
    records[#records + 1] = key
  elseif key == index_key or string.find(key, index_base, 1, true) == 1 then
    indexed = 1
  else
    local kind = call('TYPE', key).ok
    items[#items + 1] = {key, kind, call('PEXPIRETIME', key), read[kind](key)}
  end
end
return {items, records, indexed}
