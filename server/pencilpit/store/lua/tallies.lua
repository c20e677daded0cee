-- The writes that add up a ladder's increments. Sums are stored as runs of little-endian doubles.

local EXACT_UP_TO, THINNING, FINGERPRINTS = 10000, 1000, 2 ^ 52  -- see ladder/ratings/distinct.py

local function plus(packed, numbers)
  local format = '<' .. string.rep('d', #numbers)
  if packed then
    local sums = {struct.unpack(format, packed)}
    for i = 1, #numbers do
      numbers[i] = numbers[i] + sums[i]
    end
  end
  return struct.pack(format, unpack(numbers))
end

-- {SUM, hash, field, numbers} adds to each of a field's sums.
local function sum(w)
  redis.call('HSET', w[2], w[3], plus(redis.call('HGET', w[2], w[3]), w[4]))
end

local function count_distinct(games_key, games)
  local found, size = 0, redis.call('SCARD', games_key)
  for _, game in ipairs(games) do
    local share = math.exp(math.min(0, EXACT_UP_TO - size) / THINNING)
    if tonumber(game) < share * FINGERPRINTS and redis.call('SADD', games_key, game) == 1 then
      found, size = found + 1 / share, size + 1
    end
  end
  return found
end

local function count_variations(starts_key, starts)
  local found = 0
  for i = 1, #starts, 2 do
    local first = redis.call('HGET', starts_key, starts[i])
    if not first then
      redis.call('HSET', starts_key, starts[i], starts[i + 1])
    elseif first ~= starts[i + 1] then
      found = found + 1
    end
  end
  return found
end

-- {TALLY, keys..., then a TallyIncrement}. A Tally's last two columns are counted here.
local function tally(w)
  local tallies_key, offsets_key, entries_key, games_key, starts_key = unpack(w, 2, 6)
  local first, second, added, games, starts = unpack(w, 7)
  if #games > 0 then
    added[#added - 1] = count_distinct(games_key, games)
    added[#added] = count_variations(starts_key, starts)
  end

  local both, size = first .. ' ' .. second, 8 * #added
  local offset = redis.call('HGET', offsets_key, both)
  if offset then
    local stored = redis.call('GETRANGE', tallies_key, offset, offset + size - 1)
    redis.call('SETRANGE', tallies_key, offset, plus(stored, added))
  else
    for side, entry in ipairs(redis.call('HMGET', entries_key, first, second)) do
      added[side] = cjson.decode(entry)[3]  -- its number
    end
    redis.call('HSET', offsets_key, both, redis.call('APPEND', tallies_key, plus(nil, added)) - size)
  end
end

-- {LINEUP, keys..., then a LineupIncrement}, stored as ladder/ratings/lineup.py says. Its sums come
-- packed, as there may be more of them than Lua can unpack at once.
local function lineup(w)
  local lineups_key, offsets_key, entries_key, games_key, starts_key = unpack(w, 2, 6)
  local name, pattern_name, pattern, entries, added, games, starts = unpack(w, 7)
  added = string.sub(added, 1, -17)
    .. plus(nil, {count_distinct(games_key, games), count_variations(starts_key, starts)})

  local offset = redis.call('HGET', offsets_key, name)
  if offset then
    local stored, sums = redis.call('GETRANGE', lineups_key, offset, offset + #added - 1), {}
    for at = 1, #added, 8 do
      local old, new = struct.unpack('<d', stored, at), (struct.unpack('<d', added, at))
      sums[#sums + 1] = struct.pack('<d', at == 1 and math.min(old, new) or old + new)
    end
    redis.call('SETRANGE', lineups_key, offset, table.concat(sums))
    return
  end
  local pattern_at = redis.call('HGET', offsets_key, pattern_name)
  if not pattern_at then
    pattern_at = redis.call('APPEND', lineups_key, pattern) - #pattern
    redis.call('HSET', offsets_key, pattern_name, pattern_at)
  end
  local head = {pattern_at / 8}
  for i, entry in ipairs(redis.call('HMGET', entries_key, unpack(entries))) do
    head[i + 1] = cjson.decode(entry)[3]
  end
  local size = redis.call('APPEND', lineups_key, plus(nil, head) .. added)
  redis.call('HSET', offsets_key, name, size - #added)
end
