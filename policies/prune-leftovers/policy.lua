local gleaner = require("gleaner")
local caution = require("gleaner.caution")
local marks = require("gleaner.marks")
local members = require("gleaner.members")

-- Nothing on the cluster tells a leftover from an unchanged object. The evidence is, best first: the manifests or a
-- recorded set; a revision stamp (params.revisionKey); the selector alone.

local NONE = {}
-- These stand beside the names of namespaces, and cannot be one.
local ALL, ANYWHERE = "(all)", "(anywhere)"

local KUBECTL = { managers = { "kubectl" } }

-- kubectl's default. params.allowlist replaces it, as --prune-allowlist does.
local DEFAULT_ALLOWLIST = "ConfigMap,Endpoints,PersistentVolumeClaim,Pod,ReplicationController,Secret,Service,Namespace,PersistentVolume,"
  .. "Job.batch,CronJob.batch,Ingress.networking.k8s.io,DaemonSet.apps,Deployment.apps,ReplicaSet.apps,StatefulSet.apps"

local OTHER_TOOLS = {
  labels = {
    "applyset.kubernetes.io/part-of", "applyset.kubernetes.io/id", "kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name",
    "cli-utils.sigs.k8s.io/inventory-id", "kapp.k14s.io/app", "objectset.rio.cattle.io/hash", "argocd.argoproj.io/instance",
  },
  annotations = {
    "meta.helm.sh/release-name", "config.k8s.io/owning-inventory", "argocd.argoproj.io/tracking-id", "projectsveltos.io/owner-name",
  },
}

local function other_tool(obj)
  for _, key in ipairs(OTHER_TOOLS.labels) do
    if gleaner.label(obj, key) then return key end
  end
  for _, key in ipairs(OTHER_TOOLS.annotations) do
    if gleaner.annotation(obj, key) then return key end
  end
  for _, entry in ipairs(gleaner.managers(obj)) do
    if string.match(entry.manager or "", "^argocd") then return "the field manager " .. entry.manager end
  end
  return nil
end

-- Returns how kubectl applied the object, or else nil and a keep verdict.
local function application(obj)
  local held, mark = marks.held(obj), other_tool(obj)
  if held then return nil, held end
  if mark then return nil, gleaner.keep("OtherTool", "Another tool manages it: it has " .. mark .. ".") end

  local applied, applier = marks.applied(obj)
  local at = applied and marks.time(applier)
  -- Applying some other field, or the status, to another's object does not make it kubectl's.
  for _, entry in ipairs(gleaner.managers(obj, "metadata", "labels")) do
    if entry.operation == "Apply" and marks.is_manager(KUBECTL, entry.manager) then
      at = math.max(at or 0, marks.time(entry))
    end
  end
  -- In a dump without field managers, a server-side apply leaves no trace.
  local possibly = not gleaner.has_managed_fields() and obj.kind ~= "Endpoints"
    and not gleaner.annotation(obj, "kubectl.kubernetes.io/last-applied-configuration")
  if not at and not possibly then
    return nil, gleaner.keep("NotApplied", "It has the set's labels, but kubectl apply did not put it here.")
  end
  local created = obj.metadata.creationTimestamp and gleaner.parse_time(obj.metadata.creationTimestamp)
  return { at = at or 0, changed = math.max(at or 0, created or 0), last_applied = applied }
end

local function read_allowlist()
  local allowlist = {}
  for _, entry in ipairs(marks.list(params.allowlist or DEFAULT_ALLOWLIST)) do
    local group, kind = string.match(entry, "^([^/]*)/[^/]*/([^/]+)$")
    allowlist[not kind and entry or (group == "core" or group == "") and kind or kind .. "." .. group] = true
  end
  return function(obj)
    local group = gleaner.id(obj).group
    return allowlist[group == "" and obj.kind or obj.kind .. "." .. group]
  end
end

local function stamp_of(obj)
  return params.revisionKey and (gleaner.label(obj, params.revisionKey) or gleaner.annotation(obj, params.revisionKey))
end

-- Returns a revision stamp that is newer than this one, if there is one. Stamps are ordered by when they were written,
-- because they can be commit hashes and a rollback brings back an old one. A trailing number breaks a tie.
local function is_behind(set, stamp)
  if params.revision then return stamp ~= params.revision and set.stamps[params.revision] and params.revision end
  local prefix, number = string.match(stamp, "^(.-)(%d+)$")
  local ahead
  for other, at in pairs(set.stamps) do
    local other_prefix, other_number = string.match(other, "^(.-)(%d+)$")
    local higher = prefix and prefix == other_prefix and tonumber(other_number) > tonumber(number)
    if (at > set.stamps[stamp] or (at == set.stamps[stamp] and higher)) and (not ahead or at > set.stamps[ahead]) then ahead = other end
  end
  return ahead
end

-- A set that was made with -n says nothing about other namespaces: the same labels there may be another installation's.
local function coverage_of(desired)
  if not desired.namespaces then return function() return true end end
  local namespaces, dropped = {}, {}
  for _, name in ipairs(desired.namespaces) do namespaces[name] = true end
  for _, id in ipairs(desired.dropped) do members.add(dropped, id, true) end
  return function(id)
    if (id.namespace or "") == "" then return members.lookup(dropped, id) end
    return namespaces[id.namespace]
  end
end

-- Returns the namespaces in which a set covers or lists objects.
local function reach_of(desired)
  if not desired.namespaces then return { [ANYWHERE] = true } end
  local reach = {}
  for _, name in ipairs(desired.namespaces) do reach[name] = true end
  for _, id in ipairs(desired.members or NONE) do
    -- Without -n, a member that has no namespace need not be cluster-scoped.
    if id.namespace == "" and not desired.namespace then return { [ANYWHERE] = true } end
    reach[id.namespace] = true
  end
  return reach
end

local function read_sets()
  local sets, wanted = {}, {}
  for _, desired in ipairs(gleaner.desired()) do
    local set = {
      name = desired.recordedAt and "the recorded set " .. desired.name or "the manifests " .. desired.name,
      app = desired.name ~= "" and desired.name or desired.selector, selector = desired.selector, recorded_at = desired.recordedAt, size = #(desired.members or {}),
      members = {}, namespaces = {}, stamps = {}, found = 0, strangers = 0, prunable = 0,
      covers = coverage_of(desired), reach = reach_of(desired), namespace = desired.namespace,
    }
    for _, id in ipairs(desired.members or {}) do
      members.add(set.members, id, true, "*")
      members.add(wanted, id, set, "*")
      set.namespaces[id.namespace or ""] = true
    end
    sets[#sets + 1] = set
  end
  return sets, wanted
end

-- Returns the label, as "key=value", that a selector requires and that the fewest sets are filed under. It is "" if it
-- requires none.
local function rarest_label(selector, filed)
  local rarest, fewest = "", math.huge
  for _, term in ipairs(marks.list(selector)) do
    local key, value = string.match(term, "^([%w./_-]+)%s*==?%s*([%w._-]*)$")
    local count = key and #(gleaner.get(filed, key .. "=" .. value, ALL) or NONE)
    if count and count < fewest then rarest, fewest = key .. "=" .. value, count end
  end
  return rarest
end

-- Returns a function that gives the sets that select an object, in their order. With near, it may leave out those that
-- neither cover nor list the object. A cluster may have a set for each app and each installation of it, so the sets
-- are filed by label and by namespace.
local function index_sets(sets)
  local filed = {}
  for place, set in ipairs(sets) do
    local label = rarest_label(set.selector, filed)
    filed[label] = filed[label] or { [ALL] = {} }
    table.insert(filed[label][ALL], place)
    for namespace in pairs(set.reach) do
      filed[label][namespace] = filed[label][namespace] or {}
      table.insert(filed[label][namespace], place)
    end
  end
  return function(obj, near)
    local labels, namespace, found = obj.metadata.labels or NONE, obj.metadata.namespace or "", {}
    local function try(label)
      for _, where in ipairs(filed[label] and (near and namespace ~= "" and { namespace, ANYWHERE } or { ALL }) or NONE) do
        for _, place in ipairs(filed[label][where] or NONE) do
          if gleaner.matches(sets[place].selector, labels) then found[#found + 1] = place end
        end
      end
    end
    try("")
    for key, value in pairs(labels) do try(key .. "=" .. tostring(value)) end
    table.sort(found)
    for i, place in ipairs(found) do found[i] = sets[place] end
    return found
  end
end

local function survey(sets, sets_of, wanted, allowlisted)
  for obj in gleaner.objects("live") do
    local id = gleaner.id(obj)
    for _, set in ipairs(sets_of(obj, true)) do
      if members.lookup(set.members, id) then
        set.found = set.found + 1
      elseif set.covers(id) then
        local applied, stamp = application(obj), stamp_of(obj)
        if applied and not members.lookup(wanted, id) then set.strangers = set.strangers + 1 end
        if applied and allowlisted(obj) then set.prunable = set.prunable + 1 end
        if applied and stamp then set.stamps[stamp] = math.max(set.stamps[stamp] or 0, applied.at) end
      end
    end
  end
  for _, set in ipairs(sets) do
    if set.size == 0 then
      gleaner.note("With only the selector " .. set.selector .. ", findings are risks and not proof. Give the manifests to be sure.")
    elseif set.found * 5 < set.size or set.found * 10 < set.found + set.strangers then
      set.doubt = "But that set matches almost nothing live, so it may be the wrong one."
      gleaner.warn(string.format("Almost nothing live matches %s: %d of %d objects are here with %s, beside %d others. "
        .. "Check the cluster, the namespace and that the set is whole.", set.name, set.found, set.size, set.selector, set.strangers))
    end
  end
end

local function outside_doubt(obj, set)
  local place = (obj.metadata.namespace or "") == "" and "cluster-scoped objects that it never listed" or "the namespace " .. obj.metadata.namespace
  local why = set.namespace and "was made with -n " .. set.namespace or "comes from an earlier version of Gleaner, which did not store -n,"
  return "But that set " .. why .. " and does not cover " .. place .. ", so this may belong to another installation."
end

local function judge_by_members(obj, applied, matching)
  local sets, id = {}, gleaner.id(obj)
  for _, set in ipairs(matching) do
    if set.covers(id) then sets[#sets + 1] = set end
  end
  local doubt
  local advice = "Add it to the manifests again, or delete it."
  if #sets == 0 then
    sets, doubt = matching, outside_doubt(obj, matching[1])
    advice = "Run gleaner record for each installation, under its own name. If none has it, delete it by hand."
  end
  for _, set in ipairs(sets) do
    if set.recorded_at and applied.changed >= set.recorded_at then
      return gleaner.keep("AppliedAfterRecord", "It was applied after " .. set.name .. " was stored.")
    end
    doubt = doubt or set.doubt
    if obj.kind == "Namespace" and set.namespaces[obj.metadata.name] then doubt = "But it holds wanted objects." end
  end
  if applied.last_applied and not gleaner.matches(sets[1].selector, applied.last_applied.labels or {}) then
    doubt = doubt or "But it got those labels after it was applied."
  end
  return marks.flag(obj, {
    reason = "NotInManifests", doubt = doubt, app = sets[1].app,
    evidence = "kubectl applied it, it matches " .. sets[1].selector .. ", and it is not in " .. sets[1].name .. ".",
    advice = advice,
  })
end

local function judge_by_selector(obj, applied, set, allowlisted)
  local advice = "Compare with the manifests: use --desired or gleaner record."
  if params.revisionKey then
    local stamp = stamp_of(obj)
    local current = stamp and set.stamps[stamp] and is_behind(set, stamp)
    if not stamp then return gleaner.keep("NotStamped", "It has no " .. params.revisionKey .. " to compare.") end
    if not current then return gleaner.keep("Tracked", "Its " .. params.revisionKey .. " is not behind the rest of its set.") end
    local evidence = string.format("Its %s is %s, while its set is at %s. A half-finished apply looks the same.", params.revisionKey, stamp, current)
    return marks.flag(obj, { reason = "StaleRevision", medium = true, app = set.app, evidence = evidence, advice = advice })
  end
  if allowlisted(obj) and applied.last_applied then
    return gleaner.keep("Prunable", "kubectl can prune it, as long as the manifests mention its namespace.")
  end
  local why = allowlisted(obj) and "it was applied server-side" or "its kind is not on the allowlist"
  return marks.flag(obj, {
    reason = set.prunable == 0 and "SetAbandoned" or "NeverPruned", advice = advice, app = set.app,
    evidence = "It matches " .. set.selector .. ", and kubectl would never prune it: " .. why .. "."
      .. (set.prunable == 0 and " No object of an allowlisted kind is left in the set." or ""),
    doubt = "It may well be wanted.",
  })
end

local function any_covers(sets, id)
  for _, set in ipairs(sets) do
    if set.size > 0 and set.covers(id) then return true end
  end
  return false
end

function evaluate()
  local sets, wanted = read_sets()
  if #sets == 0 then
    gleaner.note((gleaner.complete("live") or select(2, gleaner.only_namespace("live")))
      and "There is no set to compare with. Give the manifests (--desired PATH -l SELECTOR), or store them with gleaner record."
      or "The recorded sets could not be read, so nothing was compared. --desired PATH -l SELECTOR works without them.")
    return {}
  end
  local allowlisted, sets_of = read_allowlist(), index_sets(sets)
  survey(sets, sets_of, wanted, allowlisted)

  return caution.judge_leaks(function(obj)
    -- Look the object up in every set, because it can move to another pipeline before its labels change.
    local lister = members.lookup(wanted, gleaner.id(obj))
    if lister then return gleaner.keep("Tracked", "It is in " .. lister.name .. ".") end
    local applied, verdict = application(obj)
    if not applied then return verdict end

    local with_members, without = {}, nil
    local near = sets_of(obj, true)
    for _, set in ipairs(any_covers(near, gleaner.id(obj)) and near or sets_of(obj)) do
      if set.size > 0 then with_members[#with_members + 1] = set else without = set end
    end
    if #with_members > 0 then return judge_by_members(obj, applied, with_members) end
    return without and judge_by_selector(obj, applied, without, allowlisted)
  end)
end
