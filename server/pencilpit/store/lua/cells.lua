#!lua flags=no-writes
-- Finds the cells of an index that fit some patterns (see labels.py), by skipping from each value
-- of a field to the next. A walk is {prefix, lower bound, the fields to follow, false for any}.
-- Returns the cells found within ARGV[2] seeks, and the walks that are left.

local walks, seeks, cells = cmsgpack.unpack(ARGV[1]), tonumber(ARGV[2]), {}

-- The bound just past all that starts with a prefix: '}' comes next after '|'.
local function past(prefix)
  return prefix == '' and '+' or '(' .. prefix:sub(1, -2) .. '}'
end

while #walks > 0 and seeks > 0 do
  local prefix, from, fields = unpack(table.remove(walks))
  local inner
  if #fields == 0 then
    cells[#cells + 1] = prefix
  elseif fields[1] then
    inner = prefix .. fields[1] .. '|'
  else
    seeks = seeks - 1
    local line = redis.call('ZRANGE', KEYS[1], from, past(prefix), 'BYLEX', 'LIMIT', 0, 1)[1]
    if line then
      inner = line:sub(1, (line:find('|', #prefix + 1, true)))
      walks[#walks + 1] = {prefix, past(inner), fields}
    end
  end
  if inner then
    walks[#walks + 1] = {inner, '[' .. inner, {unpack(fields, 2)}}
  end
end
return {cells, cmsgpack.pack(walks)}
