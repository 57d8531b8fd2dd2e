local gleaner = require("gleaner")
local caution = require("gleaner.caution")
local usage = require("gleaner.usage")

local function is_served(crd)
  for _, version in ipairs(crd.spec.versions or {}) do
    if version.served then return true end
  end
  return false
end

function evaluate()
  local kinds, groups = {}, {}
  for obj in gleaner.objects("all") do
    local id = gleaner.id(obj)
    kinds[id.kind .. "." .. id.group] = true
    groups[id.group] = true
  end
  local skipped = {}
  for _, kind in ipairs(gleaner.skipped()) do skipped[kind.kind .. "." .. kind.group] = true end
  return caution.judge_unused(function(crd)
    local held, group = usage.held(crd), crd.spec.group
    if held then return held end
    if kinds[crd.spec.names.kind .. "." .. group] then return gleaner.keep("HasObjects", "It has objects.") end
    if skipped[crd.spec.names.kind .. "." .. group] then return gleaner.keep("Unknown", "Its kind is in skipKinds.") end
    if group == "apps.projectsveltos.io" or group == "gleaner.dev" then return gleaner.keep("System", "Gleaner needs it.") end
    if not is_served(crd) then return gleaner.keep("NotServed", "No version is served, so its objects cannot be listed.") end
    for _, relation in ipairs(gleaner.relations(crd)) do
      if relation.type == "operator" then
        return gleaner.keep("OperatorRunning", gleaner.describe(relation) .. " has rights to its API group, and may fail if the kind goes.")
      end
    end
    -- Low, because an operator that watches a kind fails when the kind goes.
    local others = groups[group] and "Other kinds of its group have some, so its operator may need it."
      or "Nor has any kind of its group. Delete it if its operator is gone."
    return gleaner.flag("NoObjects", "It has no objects. " .. others, "low")
  end)
end
