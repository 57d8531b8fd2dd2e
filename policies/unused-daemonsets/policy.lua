local gleaner = require("gleaner")
local caution = require("gleaner.caution")
local labels = require("gleaner.labels")
local usage = require("gleaner.usage")

-- The controller's count also reflects taints and affinity. Until it is up to date, only the nodeSelector is known.
local function matches_a_node(set, nodes)
  local status = set.status or {}
  if (status.observedGeneration or 0) >= (set.metadata.generation or 1) then return (status.desiredNumberScheduled or 0) > 0 end
  local selector = { matchLabels = gleaner.get(set, "spec", "template", "spec", "nodeSelector") or {} }
  return nodes.matching(selector) ~= nil
end

function evaluate()
  local nodes, has_nodes = labels.index(), false
  for node in gleaner.objects("nodes") do
    nodes.add(node.metadata.labels or {}, true)
    has_nodes = true
  end
  return caution.judge_unused(function(set)
    if not has_nodes then return gleaner.keep("NoNodes", "There is no node to compare it with.") end
    if matches_a_node(set, nodes) then return gleaner.keep("MatchesNodes", "It matches at least one node.") end
    -- Low, because a node pool that scales to zero looks the same.
    return usage.held(set) or gleaner.flag("MatchesNoNode", "It matches no node. Delete it unless such nodes come and go.", "low")
  end)
end
