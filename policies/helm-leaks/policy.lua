local gleaner = require("gleaner")
local caution = require("gleaner.caution")
local marks = require("gleaner.marks")
local members = require("gleaner.members")

-- Helm updates a record after it has written that revision's objects. This margin allows for restores from a backup.
local RECORD_MARGIN = 3600

-- Returns the key that the records of one release share, the release's name and the record's revision.
local function revision_of(record)
  local name, number = string.match(record.metadata.name, "^sh%.helm%.release%.v1%.(.+)%.v(%d+)$")
  if not name then return nil end
  return record.kind .. "/" .. record.metadata.namespace .. "/" .. name, name, tonumber(number)
end

local function in_progress(status)
  return status == "uninstalling" or string.match(status or "", "^pending") ~= nil
end

-- Groups the records by release, from their labels alone. The revisions that need decoding are the newest deployed one
-- and all later ones; history.undecoded counts those that have not been decoded yet.
local function read_histories()
  local histories = {}
  for record in gleaner.objects("records") do
    local key, name, revision = revision_of(record)
    if key then
      local history = histories[key]
        or { name = name, storage = record.metadata.namespace, newest = -1, deployed = 0, revisions = {}, managers = {}, written = 0 }
      histories[key] = history
      local status = gleaner.label(record, "status")
      table.insert(history.revisions, revision)
      if status == "deployed" then history.deployed = math.max(history.deployed, revision) end
      if revision > history.newest then
        history.newest = revision
        history.status = status
      end
    end
  end
  for _, history in pairs(histories) do
    history.first = history.status == "uninstalled" and history.newest or history.deployed
    history.undecoded = 0
    for _, revision in ipairs(history.revisions) do
      if revision >= history.first then history.undecoded = history.undecoded + 1 end
    end
    history.last_good_missing = history.first == 0 and #history.revisions < history.newest
  end
  return histories
end

local function add_all(index, ids, history)
  for _, id in ipairs(ids or {}) do members.add(index, id, history.release, history.namespace) end
end

-- Decodes the revisions that matter, and indexes what they list. Flux can store a record outside its release's
-- namespace, so the decoded namespace counts.
local function read_manifests(histories)
  local listed = { wanted = {}, generated = {}, abandoned = {}, uninstalled_hooks = {} }
  for record in gleaner.objects("bodies") do
    local key, _, revision = revision_of(record)
    local history = histories[key or ""]
    local release = history and revision >= history.first and gleaner.helm_release(record)
    if release then
      history.undecoded = history.undecoded - 1
      history.namespace = release.namespace ~= "" and release.namespace or history.storage
      history.release = history.namespace .. "/" .. release.name
      if revision == history.newest and in_progress(release.status) then history.status = release.status end
      for _, entry in ipairs(gleaner.managers(record)) do
        history.managers[entry.manager] = true
        history.written = math.max(history.written, marks.time(entry))
      end
      if history.status == "uninstalled" then
        add_all(listed.uninstalled_hooks, release.hooks, history)
      else
        -- An upgrade compares with the deployed revision and an uninstall reads the newest, so Helm forgets those between.
        local remembered = revision == history.deployed or revision == history.newest
        add_all(remembered and listed.wanted or listed.abandoned, release.objects, history)
        add_all(listed.wanted, release.hooks, history)
        add_all(listed.generated, release.generated, history)
      end
    end
  end
  return listed
end

-- Merges the histories of releases that have the same name, which can exist in both storage drivers or in two storage
-- namespaces. A doubt about one history applies to the merged release. Also returns the names of releases whose
-- namespace is unknown, and by namespace a release whose hooks are unknown.
local function merge(histories)
  local releases, namespace_unknown, hooks_unknown = {}, {}, {}
  for _, history in pairs(histories) do
    local name = history.release or history.storage .. "/" .. history.name
    local release = releases[name] or { managers = {}, written = 0 }
    releases[name] = release
    if in_progress(history.status) then
      release.not_current = "is " .. history.status
    elseif history.undecoded ~= 0 then
      release.not_current = "has a wanted revision that is superseded or does not decode"
    end
    if history.status ~= "uninstalled" then release.revision = history.newest end
    release.last_good_missing = release.last_good_missing or history.last_good_missing
    release.written = math.max(release.written, history.written)
    for manager in pairs(history.managers) do release.managers[manager] = true end
    if not history.release then namespace_unknown[history.name] = true end
    if history.undecoded ~= 0 then
      -- A hook does not name its release, so any hook in this namespace, and any cluster-scoped hook, may belong to
      -- this release.
      hooks_unknown[history.namespace or history.storage] = name
      hooks_unknown[""] = name
    end
  end
  return releases, namespace_unknown, hooks_unknown
end

-- People delete records by hand to free a stuck release. Returns a sentence if a deleted record may have listed the object.
local function lost_revision_doubt(release, writer)
  if release.last_good_missing then return "But no revision is deployed and older records are gone, so the last good one may have had it." end
  if writer and release.written > 0 and marks.time(writer) > release.written + RECORD_MARGIN then
    return "But Helm wrote it after the newest record, so the record of a later revision may have been deleted."
  end
  return nil
end

local function read_all(selector) return gleaner.complete(selector) or select(2, gleaner.only_namespace(selector)) end

function evaluate()
  local histories = read_histories()
  local listed = read_manifests(histories)
  local releases, namespace_unknown, hooks_unknown = merge(histories)
  local unknown = (params.driver == "sql" and "The SQL driver keeps release records outside the cluster.")
    or (not (read_all("records") and read_all("bodies")) and "Not every release record could be read.")
  local only = gleaner.only_namespace()
  local no_records = only and "But only this namespace was read, and a release can keep its records in another."
    or next(histories) == nil and "The cluster has no release record at all, as under Helm's SQL driver." or nil

  local function wanted_by(obj)
    local id = gleaner.id(obj)
    local release = members.lookup(listed.wanted, id)
    if release or not obj.metadata.generateName then return release end
    -- A manifest with generateName holds only the prefix of the object's name.
    id.name = obj.metadata.generateName
    return members.lookup(listed.generated, id)
  end
  local tracked_as_alias = members.alias_check(wanted_by)

  local function report(obj, tool, leak, writer)
    return tracked_as_alias(obj, leak) or marks.leak(obj, tool, leak, writer)
  end

  local function judge_hook(obj)
    local release, unread = members.lookup(listed.uninstalled_hooks, gleaner.id(obj)), hooks_unknown[obj.metadata.namespace or ""]
    if obj.metadata.generateName then return gleaner.keep("OwnerUnknown", "Its name was generated, so no record can list it.") end
    if not release and unknown then return gleaner.keep("OwnerUnknown", unknown) end
    if not release and unread then
      return gleaner.keep("OwnerUnknown", "It may be a hook of the Helm release " .. unread .. ", which could not be read.")
    end
    return report(obj, marks.helm_hook, {
      reason = "HookLeft", medium = true, doubt = no_records, app = release,
      evidence = release and "It is a hook of the uninstalled Helm release " .. release .. ", and Helm leaves hooks behind."
        or "Helm made it as a hook, and no wanted revision of any release lists it.",
      advice = "Delete it if nothing depends on it.",
    })
  end

  local function judge_without_record(obj, name)
    if unknown then return gleaner.keep("OwnerUnknown", unknown) end
    if namespace_unknown[marks.value(obj, marks.helm)] then
      return gleaner.keep("OwnerUnknown", "A release record of that name, in another namespace, could not be read.")
    end
    return report(obj, marks.helm, {
      reason = "ReleaseMissing", doubt = no_records, app = name,
      evidence = "Its Helm release " .. name .. " has no record, so Helm will never remove it.",
      advice = "It may still be in use: install the release again to adopt it, or delete it.",
    })
  end

  local function leak_of(obj, name, release)
    local failed_release = members.lookup(listed.abandoned, gleaner.id(obj))
    if failed_release then
      return {
        reason = "FailedRevisionOnly", medium = true,
        evidence = "Only a failed revision of the Helm release " .. failed_release .. " has it, and a later one replaced that, so Helm will never remove it.",
        advice = "It may be in use until an upgrade succeeds: then delete it.",
      }
    elseif release.revision then
      return {
        reason = "NotInRelease",
        evidence = string.format("Its Helm release %s, now at revision %d, no longer has it, so no upgrade will remove it.", name, release.revision),
        advice = "Put it back in the chart, or delete it.",
      }
    end
    return { reason = "ReleaseUninstalled", evidence = "Its Helm release " .. name .. " was uninstalled and left it behind.", advice = "Delete it." }
  end

  local function judge_member(obj, name, release)
    local leak, writer = leak_of(obj, name, release), gleaner.managers(obj, "metadata", "annotations", marks.helm.key)[1]
    leak.app, leak.doubt = name, lost_revision_doubt(release, writer)
    -- A program that embeds Helm writes the record and the objects under its own name.
    if writer and release.managers[writer.manager] and not string.match(writer.manager, "^kubectl") and not marks.writer(obj, marks.helm) then
      leak.doubt = "It was written by " .. writer.manager .. "; if that embeds Helm, add it to params.managers."
      return report(obj, marks.helm, leak, writer)
    end
    return report(obj, marks.helm, leak)
  end

  return caution.judge_leaks(function(obj)
    local wanting = wanted_by(obj)
    if wanting then return gleaner.keep("Tracked", "It is in the Helm release " .. wanting .. ".") end
    local name, namespace = marks.value(obj, marks.helm), gleaner.annotation(obj, "meta.helm.sh/release-namespace")
    if not name then return judge_hook(obj) end
    if not namespace then return gleaner.keep("OwnerUnknown", "Its Helm annotations do not name a namespace.") end

    name = namespace .. "/" .. name
    -- Flux stores a release's records beside its HelmRelease.
    if only and not releases[name] and (namespace ~= only or (gleaner.label(obj, "helm.toolkit.fluxcd.io/namespace") or only) ~= only) then
      return gleaner.keep("OwnerUnknown", "The records of its Helm release " .. name .. " are in a namespace that was not read.")
    end
    local release = releases[name]
    if release and release.not_current then return gleaner.keep("OwnerNotCurrent", "Its Helm release " .. name .. " " .. release.not_current .. ".") end
    -- Some charts give a hook the release's annotations. One that is rendered only at install is in no later revision.
    if marks.value(obj, marks.helm_hook) then return judge_hook(obj) end
    if not release then return judge_without_record(obj, name) end
    return judge_member(obj, name, release)
  end)
end
