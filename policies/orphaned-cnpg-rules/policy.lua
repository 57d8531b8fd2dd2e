local gleaner = require("gleaner")
local marks = require("gleaner.marks")

function evaluate()
  local exists, anywhere = {}, {}
  for cluster in gleaner.objects("clusters") do
    exists[cluster.metadata.namespace .. "/" .. cluster.metadata.name] = true
    anywhere[cluster.metadata.name] = cluster.metadata.namespace
  end

  return gleaner.judge(function(obj)
    local missing, namesake, others
    for _, group in ipairs(gleaner.get(obj, "spec", "groups") or {}) do
      for _, rule in ipairs(group.rules or {}) do
        local name = gleaner.get(rule, "labels", "cnpg_cluster")
        if not name then
          others = true
        elseif string.find(name, "{{", 1, true) then
          return gleaner.keep("Generic", "Its rules cover any cluster.")
        elseif exists[(rule.labels.namespace or obj.metadata.namespace) .. "/" .. name] or exists[obj.metadata.namespace .. "/" .. name] then
          return gleaner.keep("ClusterExists", "The cluster " .. name .. " exists.")
        else
          missing = name
          namesake = namesake or anywhere[name]
        end
      end
    end
    if not missing then return nil end
    if not (gleaner.installed("clusters") and gleaner.complete("clusters")) then
      return gleaner.keep("OwnerUnknown", "CloudNativePG's clusters could not be listed.")
    end
    local doubt = (namesake and " One of that name is in the namespace " .. namesake .. ".") or (others and " It has other rules too.")
    local message = "It alerts on the CloudNativePG cluster " .. missing .. ", which is not in its namespace." .. (doubt or "")
    return marks.held(obj) or gleaner.flag("ClusterMissing", message .. " Delete it if that cluster is gone for good.", doubt and "low" or "high")
  end)
end
