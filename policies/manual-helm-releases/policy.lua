local gleaner = require("gleaner")
local marks = require("gleaner.marks")

function evaluate()
  local managed = {}
  for obj in gleaner.objects("helmreleases") do
    if not gleaner.get(obj, "spec", "kubeConfig") then
      local storage = gleaner.get(obj, "spec", "storageNamespace") or obj.metadata.namespace
      managed[storage .. "/" .. string.match(marks.release_of(obj), "/(.*)")] = gleaner.describe(obj)
    end
  end

  return gleaner.judge(function(record)
    local release = record.metadata.namespace .. "/" .. (gleaner.label(record, "name") or "")
    if managed[release] then return gleaner.keep("Managed", managed[release] .. " manages the release.") end
    local writer = gleaner.managers(record, "metadata", "labels", "status")[1]
    if writer and string.lower(writer.manager) ~= "helm" then
      return gleaner.keep("Managed", "It was written by " .. writer.manager .. ", and not by the helm command.")
    end
    local evidence = writer and "The helm command deployed the release " .. release .. ", and no HelmRelease manages it."
      or "No HelmRelease manages the release " .. release .. "."
    return gleaner.flag("InstalledByHand", evidence .. " Move it into Git; do not delete this record.", writer and gleaner.complete("helmreleases") and "high" or "low")
  end)
end
