-- A game's uptime, in ms: a clock that stands still through an outage, and for a grace after it.
--
-- Servers beat five times a second while any match is unfinished. A longer silence means that
-- Redis or every server was away, and none of it counts. After a stall, bots are still connected
-- and only the backlog needs time; after an outage they must come back. A server that saw Redis
-- fail, however briefly, or that has just started, says so itself.
--
-- It also stands still while any one worker is late, since any player may be connected to that
-- one. `heard` is the oldest of the workers' last beats, kept by beat.lua. None is expected to beat
-- before `idle`, the last time that the game had no match.

local LATE_MS = 350
local STALL_MS, BACKLOG_MS = 500, 250
local OUTAGE_MS, GRACE_MS = 1500, 5000

-- Returns the uptime, how long it will yet stand still, a function that stores a beat, the real
-- time, and `idle`.
local function read_uptime(uptime_key, deadlines_key, after_outage)
  local time = redis.call('TIME')
  local real = time[1] * 1000 + math.floor(time[2] / 1000)
  local stored = redis.call('HMGET', uptime_key, 'beat', 'uptime', 'still', 'heard', 'idle')
  local passed = math.max(0, real - (tonumber(stored[1]) or 0))
  local uptime, still = tonumber(stored[2]) or 0, tonumber(stored[3]) or 0
  local heard, idle = tonumber(stored[4]) or real, tonumber(stored[5]) or 0

  if redis.call('EXISTS', deadlines_key) == 0 then
    uptime, still, idle = uptime + passed, 0, real
  elseif after_outage or passed > OUTAGE_MS then
    still = GRACE_MS
  elseif passed > STALL_MS then
    still = math.max(still, BACKLOG_MS)
  else
    local late = math.max(0, real - math.max(heard, idle) - LATE_MS)
    uptime = uptime + math.max(0, passed - still - late)
    still = math.max(still - passed, late > 0 and BACKLOG_MS or 0)
  end

  return uptime, still, function()
    redis.call('HSET', uptime_key, 'beat', real, 'uptime', uptime, 'still', still, 'idle', idle)
  end, real, idle
end
