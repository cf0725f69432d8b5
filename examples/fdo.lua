-- The work that examples/fdo trains Lua on and times it with: lua fdo.lua SEED SECONDS|xROUNDS
local seed, length = tonumber(arg[1]), arg[2]
math.randomseed(seed)
local random = math.random

local function trees()
  local function grow(depth)
    if depth == 0 or (depth < 4 and random(5) == 1) then return {} end
    return { grow(depth - 1), grow(depth - 1) }
  end
  local function size(tree)
    return tree[1] and 1 + size(tree[1]) + size(tree[2]) or 1
  end
  return size(grow(11))
end

local function words()
  local text = {}
  for i = 1, 900 do
    text[i] = string.format("%s%x", string.rep(string.char(random(97, 122)), random(3)), random(60))
  end
  local counts, distinct = {}, {}
  for word in table.concat(text, " "):gsub("%d", "_"):upper():gmatch("%S+") do
    if not counts[word] then distinct[#distinct + 1] = word end
    counts[word] = (counts[word] or 0) + 1
  end
  table.sort(distinct, function(a, b)
    if counts[a] ~= counts[b] then return counts[a] > counts[b] end
    return a < b
  end)
  return #distinct
end

local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector:scaled(factor) return vector(self.x * factor, self.y * factor) end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end

local function orbit()
  local place, speed = vector(1 + random(), 0), vector(0, 0.7)
  for _ = 1, 800 do
    speed = speed + place:scaled(-0.01 / place:length() ^ 3)
    place = place + speed:scaled(0.01)
  end
  return math.floor(100 * place:length())
end

local function primes()
  local limit, struck = 12000 + random(500), {}
  for n = 1, limit do struck[n] = false end
  local sum = 0
  for prime in coroutine.wrap(function()
    for n = 2, limit do
      if not struck[n] then
        coroutine.yield(n)
        for multiple = n * n, limit, n do struck[multiple] = true end
      end
    end
  end) do sum = sum + prime end
  return sum
end

local function compile()
  local lines = { "local sum = 0" }
  for i = 1, 200 do
    lines[i + 1] = ("if sum %% %d == 0 then sum = sum + %d else sum = sum ~ %d end"):format(random(2, 9), random(99), i)
  end
  return load(table.concat(lines, "\n") .. "\nreturn sum")()
end

local rounds, seconds, check = tonumber(length:match("^x(%d+)")), tonumber(length), 0
while rounds and rounds > 0 or seconds and os.clock() < seconds do
  check = (check * 31 + trees() + words() + orbit() + primes() + compile()) % 1000000007
  rounds = rounds and rounds - 1
end
print(check)
