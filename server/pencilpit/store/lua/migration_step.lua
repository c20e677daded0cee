#!lua
-- Makes a step's writes, unless another process has taken the game over. Returns whether it did.
-- A full Redis refuses the script before it starts, never half way.

if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then
  return 0
end
for _, write in ipairs(cmsgpack.unpack(ARGV[3])) do
  redis.call(unpack(write))
end
return 1
