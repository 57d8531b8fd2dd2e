local gleaner = require("gleaner")
local caution = require("gleaner.caution")
local marks = require("gleaner.marks")
local members = require("gleaner.members")

local PREFIX = "applyset.kubernetes.io/"
local KINDS, RESOURCES, NAMESPACES = PREFIX .. "contains-group-kinds", PREFIX .. "contains-group-resources", PREFIX .. "additional-namespaces"

-- kubectl writes a parent's lists as the field manager "kubectl-applyset".
local function is_parent_manager(entry)
  return string.match(entry.manager or "", "%-applyset$") ~= nil
end

-- Returns the field manager that wrote one of a parent's lists in place of kubectl, or nil. That happens when a
-- hand-written parent is applied again. The second result tells whether kubectl had written to the parent before.
local function list_editor(parent, annotation)
  local writers = gleaner.managers(parent, "metadata", "annotations", annotation)
  for _, entry in ipairs(writers) do
    if is_parent_manager(entry) then return nil end
  end
  for _, entry in ipairs(gleaner.managers(parent)) do
    if is_parent_manager(entry) then return writers[1], true end
  end
  return writers[1], false
end

local function read_parent(obj, id)
  local kinds, resources, additional = gleaner.annotation(obj, KINDS), gleaner.annotation(obj, RESOURCES), gleaner.annotation(obj, NAMESPACES)
  local by_kubectl = string.match(gleaner.annotation(obj, PREFIX .. "tooling") or "", "^kubectl/") ~= nil
  local parent = {
    name = gleaner.describe(obj),
    app = (obj.metadata.namespace and obj.metadata.namespace .. "/" or "") .. obj.metadata.name,
    by_kubectl = by_kubectl,
    -- kubectl refuses a parent that does not hash to its ID. Other tools choose their IDs freely.
    refused = by_kubectl and gleaner.applyset_id(obj) ~= id,
    terminating = obj.metadata.deletionTimestamp ~= nil,
    -- The kinds annotation wins over the deprecated one, which lists plural resource names.
    listed_kinds = (kinds or resources) and marks.list(string.lower(kinds or resources)),
    lists_plurals = not kinds,
    namespaces = { [obj.metadata.namespace or ""] = true },
    names_no_namespace = not obj.metadata.namespace and not additional,
    kinds_edit = by_kubectl and { list_editor(obj, kinds and KINDS or RESOURCES) } or {},
    namespaces_edit = by_kubectl and { list_editor(obj, NAMESPACES) } or {},
  }
  for _, namespace in ipairs(marks.list(additional)) do parent.namespaces[namespace] = true end
  return parent
end

local function read_parents()
  local by_id = {}
  for obj in gleaner.objects("parents") do
    local id = gleaner.label(obj, PREFIX .. "id")
    by_id[id] = by_id[id] or {}
    table.insert(by_id[id], read_parent(obj, id))
  end
  return by_id
end

local function is_plural(resource, kind)
  return resource == kind or resource == kind .. "s" or resource == kind .. "es" or resource == string.sub(kind, 1, -2) .. "ies"
end

local function lists_kind(parent, id)
  local kind = string.lower(id.kind)
  -- A custom resource can have any plural, so every entry of its group may stand for it.
  local custom = string.find(id.group, ".", 1, true) and not string.match(id.group, "%.k8s%.io$")
  for _, entry in ipairs(parent.listed_kinds) do
    local name, group = string.match(entry, "^([^.]*)%.?(.*)$")
    if group == id.group and (name == kind or (parent.lists_plurals and (custom or is_plural(name, kind)))) then return true end
  end
  return false
end

local function label_writer(obj)
  return gleaner.managers(obj, "metadata", "labels", marks.applyset.key)[1] or {}
end

-- Returns a doubt if someone overwrote the parent's list after kubectl's last apply. The list then does not show what
-- the manifests hold.
local function edit_doubt(edit, obj)
  local editor, kubectl_wrote_before = edit[1], edit[2]
  if editor and (kubectl_wrote_before or marks.time(editor) > marks.time(label_writer(obj))) then
    return "But " .. editor.manager .. " has overwritten that list, so the manifests may still have it."
  end
  return nil
end

-- Returns the leak if a parent's lists do not cover a member, or nil if they do.
local function uncovered(parent, obj)
  if not parent.listed_kinds then return nil end
  local function leak(reason, what, doubt)
    return {
      reason = reason, doubt = doubt, app = parent.app,
      evidence = "Its ApplySet parent, " .. parent.name .. ", does not list the " .. what .. ", so no apply will prune it.",
      advice = "Add it to the manifests again, or delete it.",
    }
  end
  if not lists_kind(parent, gleaner.id(obj)) then
    return leak("KindNotListed", "kind " .. obj.kind,
      #parent.listed_kinds == 0 and "But it lists no kind at all, so the list may have been reset." or edit_doubt(parent.kinds_edit, obj))
  end
  local namespace = obj.metadata.namespace
  if namespace and not parent.namespaces[namespace] then
    return leak("NamespaceNotListed", "namespace " .. namespace,
      parent.names_no_namespace and "But it has no list of namespaces at all." or edit_doubt(parent.namespaces_edit, obj))
  end
  return nil
end

local function why_not_current(parent)
  if parent.terminating then return "is being deleted" end
  -- kubectl refuses to apply nothing, so an empty list comes from the hand-written file of a custom parent.
  if parent.by_kubectl and #parent.listed_kinds == 0 then return "lists no kind at all, which kubectl never writes" end
  return nil
end

-- Returns, by set ID, the field manager that applied every member of the set, or false. "kubectl apply --server-side
-- --field-manager=NAME" looks like an operator that copies labels. But a copy needs an original, so a manager that
-- applied every member is the set's own tool.
local function read_sole_appliers()
  local appliers = {}
  for obj in gleaner.objects("members") do
    local id, entry = marks.value(obj, marks.applyset), label_writer(obj)
    if appliers[id] ~= false and not marks.held(obj) then
      if marks.writer(obj, marks.applyset) then
        appliers[id] = false
      elseif entry.operation == "Apply" then
        appliers[id] = (appliers[id] or entry.manager) == entry.manager and entry.manager
      end
    end
  end
  return appliers
end

-- kubectl keeps a set's parent in a Secret or a ConfigMap, unless a CRD opts in.
local function skips_usual_parents()
  for _, kind in ipairs(gleaner.skipped()) do
    if kind.group == "" and (kind.kind == "Secret" or kind.kind == "ConfigMap") then return true end
  end
  return false
end

function evaluate()
  local parents, read_all_parents = read_parents(), gleaner.complete("parents") and not skips_usual_parents()
  local only, sole_appliers = gleaner.only_namespace(), nil

  local function covering_parent(obj)
    for _, parent in ipairs(parents[marks.value(obj, marks.applyset) or ""] or {}) do
      if not parent.refused and not uncovered(parent, obj) then return parent end
    end
    return nil
  end
  local tracked_as_alias = members.alias_check(covering_parent)

  return caution.judge_leaks(function(obj)
    local covering = covering_parent(obj)
    if covering then return gleaner.keep("Tracked", "It is a member of the ApplySet whose parent is " .. covering.name .. ".") end

    local id = marks.value(obj, marks.applyset)
    local leak, refused
    for _, parent in ipairs(parents[id] or {}) do
      if parent.refused then
        refused = parent
      elseif why_not_current(parent) then
        return gleaner.keep("OwnerNotCurrent", "Its ApplySet parent, " .. parent.name .. ", " .. why_not_current(parent) .. ".")
      else
        leak = uncovered(parent, obj)
      end
    end

    if not leak and not read_all_parents and not only then
      return gleaner.keep("OwnerUnknown", "Some kinds were not read, and its ApplySet parent may be among them.")
    end
    leak = leak or {
      doubt = only and "But only this namespace was read, and its parent may be elsewhere.",
      reason = refused and "ParentMismatch" or "ParentMissing", app = id,
      evidence = refused and "Only " .. refused.name .. " has its ApplySet ID, and kubectl refuses that parent as a renamed copy."
        or "No object has its ApplySet ID " .. id .. ", so nothing will prune it.",
      advice = "It may still be in use: apply its manifests again, or delete it.",
    }
    local entry, applier = label_writer(obj), nil
    if entry.operation == "Apply" and not marks.writer(obj, marks.applyset) then
      sole_appliers = sole_appliers or read_sole_appliers()
      if entry.manager == sole_appliers[id] then
        applier = entry
        leak.doubt = "It was applied by " .. entry.manager .. "; if that is your pipeline, add it to params.managers."
      end
    end
    return tracked_as_alias(obj, leak) or marks.leak(obj, marks.applyset, leak, applier)
  end)
end
