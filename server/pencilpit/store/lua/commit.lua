#!lua
--include uptime
--include tallies
--include entries
-- Applies a list of commits. Each is a list of checks and a list of writes, and stands or falls
-- alone: if all of its checks hold, all of its writes are made.
--
-- Returns the uptime, how long it stands still, and for each commit 0, or the number of the check
-- that failed. The verdicts are left out if the commits were decided at the wrong time.

local NEWS_KEPT = 4096

local uptime_key, deadlines_key, news_dropped_key = KEYS[1], KEYS[2], KEYS[3]
local earliest, latest, after_outage, commits = unpack(cmsgpack.unpack(ARGV[1]))
local channel, wake = ARGV[2], ARGV[3]
local call = redis.call

local now, still, beat = read_uptime(uptime_key, deadlines_key, after_outage)
beat()
if now < earliest or now > latest then
  return {now, still}
end

-- A check is {kind, key, ...}.
local holds = {
  field = function(c)  -- any number of fields, each followed by its value
    local names = {}
    for i = 3, #c, 2 do
      names[#names + 1] = c[i]
    end
    for i, value in ipairs(call('HMGET', c[2], unpack(names))) do
      if (value or '') ~= c[2 * i + 2] then
        return false
      end
    end
    return true
  end,
  revision = function(c)  -- a field's value starts with this
    return string.find(call('HGET', c[2], c[3]) or '', c[4], 1, true) == 1
  end,
  absent = function(c) return call('EXISTS', c[2]) == 0 end,
  room = function(c) return call('ZCARD', c[2]) < c[3] end,
}

-- A write is a Redis command, or one of these.
local composite = {
  SUM = sum, TALLY = tally, LINEUP = lineup, ENTRY = entry,
  NEWS = function(w)  -- a list, an item, and perhaps how many to keep
    local kept = w[4] or NEWS_KEPT
    local extra = call('RPUSH', w[2], w[3]) - kept
    if extra >= kept / 4 then
      call('LTRIM', w[2], extra, -1)
      call('HINCRBY', news_dropped_key, w[2], extra)
    end
  end,
}

local function apply(checks, writes)
  for i = 1, #checks do
    if not holds[checks[i][1]](checks[i]) then
      return i
    end
  end
  for i = 1, #writes do
    local write = writes[i]
    local run = composite[write[1]]
    if run then run(write) else call(unpack(write)) end
  end
  return 0
end

local verdicts = {}
for i = 1, #commits do
  verdicts[i] = apply(commits[i][1], commits[i][2])
end
if wake ~= '' then
  call('SPUBLISH', channel, wake)
end
return {now, still, verdicts}
