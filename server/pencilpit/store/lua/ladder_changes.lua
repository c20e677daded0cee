#!lua flags=no-writes
-- The groups and entries that a ladder's log names after a cursor, and any others asked for, as
-- they now stand. The cursor counts as in inbox.lua. Returns nothing if the log has lost that place.

local log_key, dropped_key, groups_key, seen_key = unpack(KEYS, 1, 4)
local cursor, most, numbers, entries, live_prefix, reads = unpack(cmsgpack.unpack(ARGV[1]))
local call = redis.call

local oldest = tonumber(call('HGET', dropped_key, log_key)) or 0
local newest = oldest + call('LLEN', log_key)
if cursor < oldest or cursor > newest then
  return {}
end

local named = {}
for _, item in ipairs(call('LRANGE', log_key, cursor - oldest, cursor - oldest + most)) do
  if #numbers + #entries >= most then
    break
  end
  cursor = cursor + 1
  for name in string.gmatch(item, '[^ ]+') do
    if not named[name] then
      named[name] = true
      table.insert(string.find(name, '|', 1, true) and entries or numbers, name)
    end
  end
end

local function values(key, fields)
  local found = {}
  for from = 1, #fields, 1000 do
    for _, value in ipairs(call('HMGET', key, unpack(fields, from, math.min(from + 999, #fields)))) do
      found[#found + 1] = value
    end
  end
  return found
end

local columns, seen, live, replies = {}, {}, {}, {}
for i = 5, #KEYS do
  columns[i - 4] = values(KEYS[i], entries)
end
for i, entry in ipairs(entries) do
  seen[i] = call('ZSCORE', seen_key, entry)
  live[i] = call('ZCARD', live_prefix .. string.match(entry, '^[^|]*'))
end
for i, read in ipairs(reads) do
  replies[i] = call(unpack(read))
end
return {cursor, newest - cursor, numbers, values(groups_key, numbers), entries, columns, seen, live, replies}
