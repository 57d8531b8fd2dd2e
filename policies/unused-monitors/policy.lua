local gleaner = require("gleaner")
local caution = require("gleaner.caution")
local labels = require("gleaner.labels")
local pods = require("gleaner.pods")
local usage = require("gleaner.usage")

local ANYWHERE = "*"

local function index_services()
  local indexes = { [ANYWHERE] = labels.index() }
  for service in gleaner.objects("services") do
    local namespace = service.metadata.namespace
    indexes[namespace] = indexes[namespace] or labels.index()
    indexes[namespace].add(service.metadata.labels or {}, gleaner.describe(service))
    indexes[ANYWHERE].add(service.metadata.labels or {}, gleaner.describe(service))
  end
  return indexes
end

local function namespaces_of(monitor)
  local selector = gleaner.get(monitor, "spec", "namespaceSelector") or {}
  if selector.any then return { ANYWHERE } end
  return gleaner.get(selector, "matchNames", 1) and selector.matchNames or { monitor.metadata.namespace }
end

-- Reads its objects when the first monitor asks, since many clusters have none.
local function lazily(read)
  local result
  return function()
    result = result or read()
    return result
  end
end

function evaluate()
  local services, workloads = lazily(index_services), lazily(function() return pods.of_workloads("pods", true) end)
  local only = gleaner.only_namespace()

  local function target_in(namespace, monitor, selector)
    if usage.system_namespace(namespace) then
      return gleaner.keep("System", "It watches " .. namespace .. ", where what there is to monitor depends on the distribution.")
    end
    if only and namespace ~= only then return gleaner.keep("Unknown", "It watches other namespaces, which were not read.") end
    local service = monitor.kind == "ServiceMonitor" and services()[namespace] and services()[namespace].matching(selector)
    if service then return gleaner.keep("SelectsServices", "It selects " .. service .. ".") end
    local verdict = monitor.kind == "PodMonitor" and workloads()(namespace, selector)
    if verdict and not verdict.matching then return verdict end
    -- An operator gives its Services much the same labels as its Pods.
    return pods.on_demand(namespace, selector) or verdict or nil
  end

  return caution.judge_unused(function(monitor)
    local selector, unsure = gleaner.get(monitor, "spec", "selector") or {}, nil
    selector = { matchLabels = selector.matchLabels, matchExpressions = selector.matchExpressions }
    -- A monitor that has no matchLabels, or that covers all namespaces, may be meant for targets that come later. Its
    -- finding is low.
    local standing = next(selector.matchLabels or {}) == nil
    for _, namespace in ipairs(namespaces_of(monitor)) do
      local verdict = target_in(namespace, monitor, selector)
      if verdict and not verdict.matching then return verdict end
      unsure = unsure or verdict
      standing = standing or namespace == ANYWHERE
    end
    local evidence = "It selects no " .. (monitor.kind == "PodMonitor" and "Pod and no workload's template" or "Service") .. ", so nothing is scraped."
    if standing or unsure then return gleaner.flag("SelectsNothing", evidence .. " Correct or delete it, unless its targets come and go.", "low") end
    return gleaner.flag("SelectsNothing", evidence .. " Correct it, or delete it.")
  end)
end
