-- Work for Lua that shares no line with examples/fdo.lua, on which it is trained.
math.randomseed(7)
local random = math.random

local Heap = {}
Heap.__index = Heap
function Heap:push(item)
  local at = #self + 1
  while at > 1 and self[at // 2].cost > item.cost do self[at], at = self[at // 2], at // 2 end
  self[at] = item
end
function Heap:pop()
  local top, last, at = self[1], table.remove(self), 1
  while 2 * at <= #self do
    local child = 2 * at
    if child < #self and self[child + 1].cost < self[child].cost then child = child + 1 end
    if self[child].cost >= last.cost then break end
    self[at], at = self[child], child
  end
  if #self > 0 then self[at] = last end
  return top
end

local function routes(size)
  local roads, best, open = {}, {}, setmetatable({}, Heap)
  for town = 1, size do
    roads[town] = {}
    for i = 1, 4 do roads[town][i] = { to = random(size), length = 1 + 9 * random() } end
  end
  open:push({ town = 1, cost = 0 })
  local farthest = 0
  while #open > 0 do
    local step = open:pop()
    if not best[step.town] then
      best[step.town], farthest = step.cost, step.cost
      for _, road in ipairs(roads[step.town]) do open:push({ town = road.to, cost = step.cost + road.length }) end
    end
  end
  return math.floor(farthest)
end

local function ledger(size)
  local lines, sums, names = {}, {}, {}
  for i = 1, size do lines[i] = ("%s,%d,item-%d"):format(string.char(random(65, 90), random(97, 102)), random(999), i) end
  for name, amount in table.concat(lines, "\n"):gmatch("(%a+),(%d+),") do
    if not sums[name] then names[#names + 1] = name end
    sums[name] = (sums[name] or 0) + tonumber(amount)
  end
  table.sort(names, function(a, b) return sums[a] < sums[b] or sums[a] == sums[b] and a < b end)
  return #names[1]:lower():rep(3) + sums[names[1]]
end

local check = 0
for _ = 1, 30 do check = (check * 31 + routes(600) + ledger(2500)) % 1000000007 end
print(check)
