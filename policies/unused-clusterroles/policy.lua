local gleaner = require("gleaner")
local caution = require("gleaner.caution")
local conventions = require("gleaner.conventions")
local usage = require("gleaner.usage")

-- Returns the selectors of all aggregation rules, each under one label that it requires, or else under "".
local function aggregations()
  local filed, count = {}, 0
  for role in gleaner.objects() do
    for _, selector in ipairs(gleaner.get(role, "aggregationRule", "clusterRoleSelectors") or {}) do
      local key, value = next(selector.matchLabels or {})
      local label = key and key .. "=" .. tostring(value) or ""
      count = count + 1
      filed[label] = filed[label] or {}
      table.insert(filed[label], { selector = selector, name = role.metadata.name, place = count })
    end
  end
  return filed
end

-- Returns the name of the first other ClusterRole that aggregates a role, or nil.
local function aggregator(role, filed)
  local labels, first = role.metadata.labels or {}, nil
  local function try(label)
    for _, into in ipairs(filed[label] or {}) do
      if first and first.place < into.place then return end
      if into.name ~= role.metadata.name and gleaner.matches(into.selector, labels) then first = into end
    end
  end
  try("")
  for key, value in pairs(labels) do try(key .. "=" .. tostring(value)) end
  return first and first.name
end

-- Add-ons ship roles for people to bind, such as a viewer of their resources.
local function on_offer(role)
  for _, relation in ipairs(gleaner.relations(role)) do
    if relation.type == "operator" or relation.type == "companion" and not relation.guessed then
      return gleaner.keep("OnOffer", "It belongs with " .. gleaner.describe(relation) .. ", and is there for you to bind.")
    end
  end
  return nil
end

function evaluate()
  local filed = aggregations()
  return caution.judge_unused(function(role)
    local into = aggregator(role, filed)
    if into then return gleaner.keep("Aggregated", "Its rules are part of ClusterRole " .. into .. ".") end
    local kept, claim = usage.referenced(role) or usage.held(role) or on_offer(role), conventions.claim(role)
    if kept then return kept end
    return usage.flag(role, "Unbound", "No binding grants it, and no ClusterRole aggregates it.", "Delete it unless it is on offer to others.",
      claim and "it has " .. claim .. ", by which a program may find it.")
  end)
end
