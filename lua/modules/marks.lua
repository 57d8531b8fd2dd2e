-- Rules that hold for every deployment tool. Controllers and people copy a tool's labels and annotations,
-- so a mark counts only when the tool itself wrote it on this very object.
local gleaner = require("gleaner")

local marks = {}

local LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

---@class marks.Tool
---@field name string For messages.
---@field family string Tools of one family mark the same objects, and are no rivals.
---@field field "labels"|"annotations" Where the mark is.
---@field key string The mark.
---@field managers string[] Globs for the tool's field managers, in lower case.
---@field last_applied? boolean The tool can apply client-side.

-- The knowledge packs describe the tools. Each becomes a field of this module, such as marks.helm.
local TOOLS = gleaner.knowledge().tools
for _, tool in ipairs(TOOLS) do marks[tool.id] = tool end

local facts_of, facts

---Returns gleaner.facts(obj), which several rules ask for in turn.
---@param obj table
---@return table[]
function marks.facts(obj)
  if obj ~= facts_of then
    facts_of = obj
    facts = gleaner.facts(obj)
  end
  return facts
end

---Returns the first of an object's facts that has this meaning, or nil.
---@param obj table
---@param means string
---@return table?
function marks.fact(obj, means)
  for _, fact in ipairs(marks.facts(obj)) do
    if fact.means == means then return fact end
  end
  return nil
end

local function source_of(fact) return (fact.key ~= "" and fact.key .. "; " or "") .. "knowledge pack " .. fact.pack end

---Returns a fact's sentence, with the key and the pack that it rests on.
---@param fact table
---@return string
function marks.cite(fact)
  return string.gsub(fact.why, "%.%s*$", "") .. " (" .. source_of(fact) .. ")."
end

---Returns a reference's field, and the pack that it rests on if there is one.
---@param reference table An entry of gleaner.referrers(obj).
---@return string
function marks.place(reference)
  return reference.path .. (reference.pack and "; knowledge pack " .. reference.pack or "")
end

---Splits text at commas, trims the items and drops empty ones.
---@param text? string
---@return string[]
function marks.list(text)
  local items = {}
  for item in string.gmatch(text or "", "[^,]+") do
    local trimmed = string.match(item, "^%s*(.-)%s*$")
    if trimmed ~= "" then items[#items + 1] = trimmed end
  end
  return items
end

---Tells whether comma-separated text has an item.
---@param text? string
---@param wanted string
---@return boolean
function marks.listed(text, wanted)
  for _, item in ipairs(marks.list(text)) do
    if item == wanted then return true end
  end
  return false
end

-- A cluster has many objects but few field managers, so each is brought into the form of the globs only once.
local comparable = setmetatable({}, {
  __index = function(known, name)
    known[name] = string.gsub(string.lower(name), "/", ".")
    return known[name]
  end,
})

local function matches_any(globs, manager)
  local name = comparable[manager or ""]
  for _, glob in ipairs(globs) do
    if gleaner.glob(comparable[glob], name) then return true end
  end
  return false
end

---Tells whether a field manager is one of a tool's, or one that params.managers names.
---@param tool { managers: string[] }
---@param manager string
---@return boolean
function marks.is_manager(tool, manager)
  return matches_any(tool.managers, manager) or (params.managers or "") ~= "" and matches_any(marks.list(params.managers), manager)
end

---Returns when a field manager last wrote, in epoch seconds, or 0 if that is not recorded.
---@param entry { time?: string }
---@return number
function marks.time(entry)
  return entry.time and gleaner.parse_time(entry.time) or 0
end

---Returns the last-applied configuration if it describes this very object, and the field manager that wrote it. An
---annotation that "kubectl create" wrote does not count, because that command rewrites a copied annotation to fit the
---new object.
---@param obj table
---@return table? applied
---@return table? entry
function marks.applied(obj)
  if not gleaner.annotation(obj, LAST_APPLIED) then return nil end
  local applied, id = gleaner.last_applied(obj), gleaner.id(obj)
  if not applied or applied.kind ~= id.kind or applied.name ~= id.name or (applied.group or "") ~= id.group then return nil end
  if obj.metadata.namespace and applied.namespace ~= obj.metadata.namespace then return nil end
  local writers = gleaner.managers(obj, "metadata", "annotations", LAST_APPLIED)
  for _, entry in ipairs(writers) do
    if entry.manager ~= "kubectl-create" then return applied, entry end
  end
  if #writers == 0 then return applied, {} end
  return nil
end

---Returns the value of a tool's mark on an object, whoever wrote it.
---@param obj table
---@param tool marks.Tool
---@return string?
function marks.value(obj, tool)
  local values = obj.metadata[tool.field]
  return values and values[tool.key]
end

local function writer(obj, tool, is_tool)
  local value = marks.value(obj, tool)
  if not value then return nil end
  for _, entry in ipairs(gleaner.managers(obj, "metadata", tool.field, tool.key)) do
    if is_tool(entry.manager) then return entry end
  end
  if tool.last_applied then
    local applied, entry = marks.applied(obj)
    if gleaner.get(applied, tool.field, tool.key) == value then return entry end
  end
  return nil
end

---Returns the field manager through which a tool wrote its mark on this object, or nil if the tool did not.
---@param obj table
---@param tool marks.Tool
---@return table?
function marks.writer(obj, tool)
  return writer(obj, tool, function(manager) return marks.is_manager(tool, manager) end)
end

---Returns the tool that last wrote its own mark on an object, and when. Tools of the given family are left out.
---@param obj table
---@param family? string
---@return marks.Tool?
---@return number
function marks.last_tool(obj, family)
  local last, at, metadata = nil, -1, obj.metadata
  for _, tool in ipairs(TOOLS) do
    local values = metadata[tool.field]
    local entry = values and values[tool.key] and tool.family ~= family and writer(obj, tool, function(manager) return matches_any(tool.managers, manager) end)
    if entry and marks.time(entry) > at then
      last = tool
      at = marks.time(entry)
    end
  end
  return last, at
end

local FLUX_OPT_OUTS = { { "prune", "disabled" }, { "reconcile", "disabled" }, { "ssa", "ignore" } }

---Returns the mark that asks a tool to leave the object in place, or nil.
---@param obj table
---@return string?
function marks.opt_out(obj)
  -- helm uninstall spares an object with this annotation whatever its value, so only "delete" shows no wish to keep it.
  local policy = gleaner.annotation(obj, "helm.sh/resource-policy")
  if policy and not string.match(string.lower(policy), "^%s*delete%s*$") then return "helm.sh/resource-policy: " .. policy end
  if gleaner.annotation(obj, "kapp.k14s.io/delete-strategy") == "orphan" then return "kapp.k14s.io/delete-strategy: orphan" end
  for _, pair in ipairs(FLUX_OPT_OUTS) do
    local key = "kustomize.toolkit.fluxcd.io/" .. pair[1]
    if string.lower(gleaner.label(obj, key) or "") == pair[2] or string.lower(gleaner.annotation(obj, key) or "") == pair[2] then
      return key .. ": " .. pair[2]
    end
  end
  for _, option in ipairs({ "Prune=false", "Prune=confirm", "Delete=false", "Delete=confirm" }) do
    if marks.listed(gleaner.annotation(obj, "argocd.argoproj.io/sync-options"), option) then return "sync option " .. option end
  end
  local kept = marks.fact(obj, "kept")
  return kept and source_of(kept)
end

---Returns a keep verdict for an object that Kubernetes itself will remove, or nil.
---@param obj table
---@return table?
function marks.held(obj)
  local owner = gleaner.get(obj, "metadata", "ownerReferences", 1)
  if owner then
    return gleaner.keep("Owned", string.format("%s %s owns it, and it goes when its owner goes.", owner.kind or "", owner.name or ""))
  end
  if obj.metadata.deletionTimestamp then return gleaner.keep("Terminating", "It is being deleted already.") end
  return nil
end

---Tells whether a reference to a ConfigMap or Secret is only inferred, from a similar name or from a workload's rights.
---@param obj table
---@param reference table An entry of gleaner.referrers(obj).
---@return boolean
function marks.inferred(obj, reference)
  if not reference.guessed then return false end
  if reference.path == "metadata.name" then return reference.name ~= (obj.metadata or obj).name end
  return (obj.kind == "ConfigMap" or obj.kind == "Secret") and string.sub(reference.path, -19) == ".serviceAccountName"
end

---Returns gleaner.referrers(obj) without the inferred ones.
---@param obj table
---@return table[]
function marks.referrers(obj)
  local named = {}
  for _, reference in ipairs(gleaner.referrers(obj)) do
    if not marks.inferred(obj, reference) then named[#named + 1] = reference end
  end
  return named
end

local POD_HOLDERS = "/Pod,/PodTemplate,/ReplicationController,apps/Deployment,apps/StatefulSet,apps/DaemonSet,apps/ReplicaSet,"
  .. "apps/ControllerRevision,batch/Job,batch/CronJob"
local BINDINGS = "rbac.authorization.k8s.io/RoleBinding,rbac.authorization.k8s.io/ClusterRoleBinding"

-- For each kind, these are the built-in kinds that can use it.
local USED_THROUGH = {
  ConfigMap = POD_HOLDERS, PersistentVolumeClaim = POD_HOLDERS, PriorityClass = POD_HOLDERS,
  Secret = POD_HOLDERS .. ",/ServiceAccount,networking.k8s.io/Ingress,/PersistentVolume,storage.k8s.io/StorageClass",
  ServiceAccount = POD_HOLDERS .. "," .. BINDINGS, Role = "rbac.authorization.k8s.io/RoleBinding", ClusterRole = BINDINGS,
  StorageClass = "/PersistentVolumeClaim,/PersistentVolume,apps/StatefulSet",
  Deployment = "autoscaling/HorizontalPodAutoscaler", StatefulSet = "autoscaling/HorizontalPodAutoscaler",
}
local skipped_users = {}

---Returns a clause for after "But" if skipKinds hides a built-in kind through which objects of this kind are used; else nil.
---@param obj table
---@return string?
function marks.skipped_user(obj)
  local users = USED_THROUGH[obj.kind]
  if users and skipped_users[obj.kind] == nil then
    local found = false
    for _, skipped in ipairs(gleaner.skipped()) do
      found = found or marks.listed(users, skipped.group .. "/" .. skipped.kind) and skipped.kind
    end
    skipped_users[obj.kind] = found and "skipKinds leaves out every " .. found .. ", and one may use it."
  end
  return skipped_users[obj.kind] or nil
end

-- Returns a finalizer that is not Kubernetes's own, or nil. Deleting such an object, for example a Kustomization, an
-- Application or a cloud resource, can remove things that no backup holds.
local function controller_finalizer(obj)
  for _, finalizer in ipairs(obj.metadata.finalizers or {}) do
    if not string.match(finalizer, "^kubernetes%.io/") then return finalizer end
  end
  return nil
end

---@class marks.Leak
---@field reason string
---@field evidence string Whole sentences.
---@field advice string What to do next.
---@field medium? boolean The evidence has an innocent explanation: low, unless params.trust lists the reason.
---@field doubt? string A sentence that makes the finding low whatever the params say.
---@field app? string The release, Kustomization, Application or set that has lost the object.
---@field retained? string An opt-out that is not on the object itself.

local last_flagged, last_unreferenced

---Returns what the latest verdict of marks.flag would be if nothing referred to the object. For any other verdict it returns nil.
---@param verdict? table
---@return table?
function marks.without_referrers(verdict)
  return verdict == last_flagged and last_unreferenced or nil
end

---Flags a leak. One that is kept on purpose, in doubt or still referred to is low, and its message says why.
---@param obj table
---@param leak marks.Leak
---@return table
function marks.flag(obj, leak)
  local reason, advice, sentences = leak.reason, leak.advice, { leak.evidence }
  local opt_out = leak.retained or marks.opt_out(obj)
  if opt_out then
    reason = "Retained"
    advice = "Delete it by hand when it has served its purpose."
    sentences[#sentences + 1] = "It was kept on purpose (" .. opt_out .. ")."
  end
  if leak.doubt then sentences[#sentences + 1] = leak.doubt end
  local skipped = marks.skipped_user(obj)
  if skipped then sentences[#sentences + 1] = "But " .. skipped end
  local finalizer = controller_finalizer(obj)
  if finalizer then sentences[#sentences + 1] = "Deleting it sets off " .. finalizer .. ", which may remove what it manages." end
  if obj.kind == "Namespace" or obj.kind == "CustomResourceDefinition" then advice = advice .. " Deleting it deletes every object that it holds." end
  if not gleaner.has_managed_fields() then
    sentences[#sentences + 1] = "The files do not show who wrote it: dump with --show-managed-fields."
  end
  local low = #sentences > 1 or (leak.medium and not marks.listed(params.trust, reason))
  local message, referrers = table.concat(sentences, " "), marks.referrers(obj)
  last_unreferenced = gleaner.flag(reason, message .. " " .. advice, low and "low" or "high")
  last_flagged = last_unreferenced
  if #referrers > 0 then
    local more = #referrers > 1 and string.format(", among %d references", #referrers) or ""
    last_flagged = gleaner.flag(reason,
      string.format("%s %s still refers to it (%s)%s. %s", message, gleaner.describe(referrers[1]), marks.place(referrers[1]), more, advice), "low")
  end
  last_unreferenced.app, last_flagged.app = leak.app, leak.app
  return last_flagged
end

local function copied(obj, tool)
  local entry = gleaner.managers(obj, "metadata", tool.field, tool.key)[1]
  if not entry then return gleaner.keep("WriterUnknown", "Nothing shows who wrote " .. tool.key .. " on it, so that may be a copy.") end
  return gleaner.keep("CopiedMark", string.format(
    "Its %s was written by %s, which is not known to apply for %s. If it does, add it to params.managers.", tool.key, entry.manager, tool.name))
end

-- Tells whether a mark was copied, for when there are no field managers. It detects only the commonest cases:
-- Endpoints, an object with another object's last-applied annotation, and a mark that kubectl applied for a tool that
-- never applies client-side, as from "helm template".
local function looks_copied(obj, tool)
  local applied = marks.applied(obj)
  if applied then return not tool.last_applied and gleaner.get(applied, tool.field, tool.key) ~= nil end
  return gleaner.annotation(obj, LAST_APPLIED) ~= nil or (obj.kind == "Endpoints" and tool.field == "labels")
end

---Judges an object that its tool has lost track of: a finding, unless it is owned, a copy, or another tool's by now.
---@param obj table
---@param tool marks.Tool
---@param leak marks.Leak
---@param entry? table The field manager that wrote the mark, if the policy has its own way to know.
---@return table
function marks.leak(obj, tool, leak, entry)
  local held = marks.held(obj)
  if held then return held end
  entry = entry or marks.writer(obj, tool)
  if not entry and (gleaner.has_managed_fields() or looks_copied(obj, tool)) then return copied(obj, tool) end

  local written = marks.time(entry or {})
  local rival, rival_wrote = marks.last_tool(obj, tool.family)
  -- Config Sync writes both an inventory mark and an ApplySet mark, so the second is no sign that another tool has
  -- taken over.
  if rival and entry and string.match(entry.manager or "", "^configsync") and rival_wrote == written then rival = nil end
  local applied, applier = marks.applied(obj)
  if rival and rival_wrote >= written then
    return gleaner.keep("TakenOver", leak.evidence .. " But it has since been applied through " .. rival.name .. ".")
  elseif rival then
    leak.doubt = "It was once applied through " .. rival.name .. " as well."
  elseif applied and entry and marks.time(applier) > written then
    leak.doubt = applier.manager .. " has applied it since."
  end
  return marks.flag(obj, leak)
end

---Returns the entry of status.conditions with this type, or an empty table.
---@param obj table
---@param condition_type string
---@return table
function marks.condition(obj, condition_type)
  for _, condition in ipairs(gleaner.get(obj, "status", "conditions") or {}) do
    if condition.type == condition_type then return condition end
  end
  return {}
end

---Returns the name and namespace, as "namespace/name", of the Helm release that a Flux HelmRelease manages.
---@param helm_release table
---@return string
function marks.release_of(helm_release)
  local spec, metadata = helm_release.spec or {}, helm_release.metadata
  local name = spec.releaseName or gleaner.get(helm_release, "status", "history", 1, "name")
    or (spec.targetNamespace and spec.targetNamespace .. "-" .. metadata.name) or metadata.name
  return (spec.targetNamespace or metadata.namespace or "") .. "/" .. name
end

---Returns the Application that an object's Argo CD tracking ID names, or nil if the ID describes another object.
---@param obj table
---@return string?
function marks.argocd_application(obj)
  local app, group, kind, namespace, name = string.match(marks.value(obj, marks.argocd) or "", "^([^:]+):([^/:]*)/([^:]+):([^/]*)/(.+)$")
  local id = gleaner.id(obj)
  if group ~= id.group or kind ~= id.kind or name ~= id.name then return nil end
  -- Compare namespaces only for a namespaced object. The ID of a cluster-scoped one has the Application's destination
  -- namespace.
  if obj.metadata.namespace and namespace ~= obj.metadata.namespace then return nil end
  return app
end

return marks
