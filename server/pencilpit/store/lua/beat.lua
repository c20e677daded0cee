#!lua
--include uptime
-- The heartbeat. Returns the uptime, how long it stands still, and the first deadlines with ids.
-- A full Redis refuses it, as it does moves, so that time counts as an outage too.

-- A worker that is silent for this long is taken for dead, and is no longer waited for.
local DEAD_MS = 10000

local uptime_key, deadlines_key = KEYS[1], KEYS[2]
local after_outage, most_due, worker, is_behind = ARGV[1] == '1', ARGV[2], ARGV[3], ARGV[4] == '1'
local now, still, beat, real, idle = read_uptime(uptime_key, deadlines_key, after_outage)
local due = redis.call('ZRANGE', deadlines_key, '-inf', now, 'BYSCORE', 'LIMIT', 0, most_due)
local first = redis.call('ZRANGE', deadlines_key, 0, 0, 'WITHSCORES')
local is_new = not redis.call('HGET', uptime_key, worker)

if #first > 0 then
  beat()
end
if #first > 0 or is_new then
  local own = is_behind and real - LATE_MS or real
  local heard, fields = own, redis.call('HGETALL', uptime_key)
  for i = 1, #fields, 2 do
    if fields[i] ~= worker and string.sub(fields[i], 1, 7) == 'worker:' then
      local last = tonumber(fields[i + 1])
      -- A worker that starts is likely to be a silent one's successor, and brings its own grace.
      local is_replaced = is_new and after_outage and real - last > LATE_MS
      if is_replaced or real - math.max(last, idle) > DEAD_MS then
        redis.call('HDEL', uptime_key, fields[i])
      else
        heard = math.min(heard, last)
      end
    end
  end
  redis.call('HSET', uptime_key, worker, own, 'heard', heard)
end
return {now, still, tonumber(first[2]) or -1, due}
