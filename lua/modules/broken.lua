-- Rules for policies about objects that do not work.
local gleaner = require("gleaner")

local broken = {}

local function each(...) return ipairs(gleaner.get(...) or {}) end

---Returns a duration from params, in seconds.
---@param name string
---@return number
function broken.duration(name)
  return gleaner.parse_duration(params[name] or "0s") or error("params." .. name .. " must be a duration such as 15m or 7d")
end

---Returns the spec of a Pod, or of the Pods that a workload makes.
---@param obj table
---@return table?
function broken.pod_spec(obj)
  if obj.kind == "Pod" then return obj.spec end
  return gleaner.get(obj.kind == "CronJob" and gleaner.get(obj, "spec", "jobTemplate") or obj, "spec", "template", "spec")
end

---Returns the statuses of a Pod's init containers and containers.
---@param pod table
---@return table[]
function broken.statuses(pod)
  local all = {}
  for _, list in ipairs({ "initContainerStatuses", "containerStatuses" }) do
    for _, status in each(pod, "status", list) do all[#all + 1] = status end
  end
  return all
end

local PULL_FAILURES = {
  ErrImagePull = true, ImagePullBackOff = true, InvalidImageName = true, ErrImageNeverPull = true,
  ImageInspectError = true, RegistryUnavailable = true, SignatureValidationFailed = true,
}

---Tells whether a container waits because its image cannot be pulled.
---@param status table An item of broken.statuses(pod).
---@return boolean
function broken.cannot_pull(status)
  return PULL_FAILURES[gleaner.get(status, "state", "waiting", "reason") or ""] == true
end

---@class broken.Use
---@field kind "ConfigMap"|"Secret"
---@field name string
---@field how "environment"|"subPath"|"volume"|"unmounted volume"|"imagePullSecrets"
---@field optional boolean
---@field container? string

local function volume_sources(volume)
  local sources = { { configMap = volume.configMap, secret = volume.secret } }
  for _, source in each(volume, "projected", "sources") do sources[#sources + 1] = source end
  return sources
end

---Returns how a Pod spec uses ConfigMaps and Secrets.
---@param spec? table
---@return broken.Use[]
function broken.uses(spec)
  local uses, volumes, mounted = {}, {}, {}
  local function add(kind, ref, how, container)
    local name = ref and (ref.name or ref.secretName)
    if name and name ~= "" then
      uses[#uses + 1] = { kind = kind, name = name, how = how, optional = ref.optional == true, container = container }
    end
  end
  local function add_volume(volume, how, container)
    for _, source in ipairs(volume_sources(volume or {})) do
      add("ConfigMap", source.configMap, how, container)
      add("Secret", source.secret, how, container)
    end
  end
  for _, volume in each(spec, "volumes") do volumes[volume.name or ""] = volume end
  for _, list in ipairs({ "initContainers", "containers" }) do
    for _, container in each(spec, list) do
      for _, variable in each(container, "env") do
        add("ConfigMap", gleaner.get(variable, "valueFrom", "configMapKeyRef"), "environment", container.name)
        add("Secret", gleaner.get(variable, "valueFrom", "secretKeyRef"), "environment", container.name)
      end
      for _, source in each(container, "envFrom") do
        add("ConfigMap", source.configMapRef, "environment", container.name)
        add("Secret", source.secretRef, "environment", container.name)
      end
      for _, mount in each(container, "volumeMounts") do
        mounted[mount.name or ""] = true
        add_volume(volumes[mount.name or ""], (mount.subPath or mount.subPathExpr) and "subPath" or "volume", container.name)
      end
    end
  end
  for _, volume in each(spec, "volumes") do
    if not mounted[volume.name or ""] then add_volume(volume, "unmounted volume") end
  end
  for _, ref in each(spec, "imagePullSecrets") do add("Secret", ref, "imagePullSecrets") end
  return uses
end

---Reads the objects of a selector that is named after their kind. The function that it returns tells whether one is
---missing. If the list failed, an object counts as missing only in a namespace from which other objects were read.
---@param kind string
---@return fun(namespace: string, name: string): boolean
function broken.missing(kind)
  local namespaces, complete = {}, gleaner.complete(kind)
  local only, complete_here = gleaner.only_namespace(kind)
  if complete_here then namespaces[only] = {} end
  for obj in gleaner.objects(kind) do
    local namespace = obj.metadata.namespace or ""
    namespaces[namespace] = namespaces[namespace] or {}
    namespaces[namespace][obj.metadata.name] = true
  end
  return function(namespace, name)
    local names = namespaces[namespace or ""]
    if names then return not names[name] end
    return complete
  end
end

local WORKLOADS = { Deployment = true, ReplicaSet = true, StatefulSet = true, DaemonSet = true, Job = true, CronJob = true, ReplicationController = true }

---Returns a keep verdict for a Pod or workload that has ended, or whose owning workload is judged instead; else nil.
---@param obj table
---@return table?
function broken.secondary(obj)
  for _, owner in each(obj, "metadata", "ownerReferences") do
    if WORKLOADS[owner.kind or ""] then return gleaner.keep("Owned", "Its " .. owner.kind .. " is judged in its place.") end
  end
  local phase = gleaner.get(obj, "status", "phase")
  local ended = phase == "Succeeded" or phase == "Failed"
  for _, condition in each(obj, "status", "conditions") do
    ended = ended or obj.kind == "Job" and condition.status == "True" and (condition.type == "Complete" or condition.type == "Failed")
  end
  if ended then return gleaner.keep("Finished", "It will not run again.") end
  if obj.kind == "ReplicaSet" and gleaner.get(obj, "spec", "replicas") == 0 then return gleaner.keep("ScaledDown", "It runs no Pod.") end
  return nil
end

return broken
