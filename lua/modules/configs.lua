-- The steps that unused-configmaps and unused-secrets take. Each returns a verdict, or nil to go on to the next.
local gleaner = require("gleaner")
local conventions = require("gleaner.conventions")
local marks = require("gleaner.marks")
local usage = require("gleaner.usage")

local configs = {}

local KEEP_IT = "or annotate it gleaner.dev/ignore=true if something reads it that a scan cannot see."

-- An ignored ConfigMap counts as in use, so the objects that its data names are in use too.
local function ignored(obj)
  local function is_set(value) return value ~= nil and value ~= "false" end
  for _, key in ipairs({ "gleaner.dev/ignore", "k8s-cleaner.wxs.io/ignore" }) do
    if is_set(gleaner.label(obj, key)) or is_set(gleaner.annotation(obj, key)) then return true end
  end
  return is_set(gleaner.label(obj, "kor/used"))
end

-- These are the ConfigMaps that are unused unless something refers to them. They are read on first use, as most scans never need them.
local plain
local function is_plain(id)
  if not plain then
    plain = {}
    for obj in gleaner.objects("configmaps") do
      local _, role = conventions.writer(obj)
      if not (ignored(obj) or conventions.known(obj) or conventions.claim(obj) or role == "controller") then plain[gleaner.key(obj)] = true end
    end
  end
  return plain[gleaner.key(id)]
end

local function in_data(ref, namespace)
  return ref.kind == "ConfigMap" and ref.group == "" and ref.namespace == namespace and string.sub(ref.path, 1, 4) == "data"
end

-- A ConfigMap that names many objects can have many referrers too, so they are read once.
local in_use = {}

-- Follows ConfigMaps that name each other, until one is in use. A very long chain counts as in use.
local function leads_to_use(obj, first)
  local queue, seen = { first }, { [gleaner.key(obj)] = true, [gleaner.key(first)] = true }
  for place, id in ipairs(queue) do
    if in_use[gleaner.key(id)] then return true end
    for _, ref in ipairs(gleaner.referrers(id)) do
      if not in_data(ref, id.namespace) then
        in_use[gleaner.key(id)] = true
        return true
      end
      if not seen[gleaner.key(ref)] then
        seen[gleaner.key(ref)] = true
        queue[#queue + 1] = ref
      end
    end
    if place > 50 or not is_plain(id) then return true end
  end
  return false
end

-- Several steps ask for the same object's referrers and writer, so the last answer is cached.
local function once_per_object(ask)
  local asked, first, second
  return function(obj)
    if obj ~= asked then
      asked = obj
      first, second = ask(obj)
    end
    return first, second
  end
end
local referrers_of, writer_of = once_per_object(gleaner.referrers), once_per_object(conventions.writer)

---Keeps an object that something names. The data of a ConfigMap counts only while that ConfigMap is in use itself.
---@param obj table
---@return table?
function configs.referenced(obj)
  for _, ref in ipairs(referrers_of(obj)) do
    if not marks.inferred(obj, ref) and (not in_data(ref, obj.metadata.namespace) or leads_to_use(obj, ref)) then return usage.keep_for(ref) end
  end
  return nil
end

-- A program may also read an object whose name is a referenced name plus one of these suffixes. Istio, given NAME, also
-- reads NAME-cacert.
local AUTHORITY_SUFFIXES = { "-cacert", "-ca", "-ca-cert", "-ca-bundle" }

local function companion_of(obj)
  local name = obj.metadata.name
  if not string.find(name, "-ca", 1, true) then return nil end
  for _, suffix in ipairs(AUTHORITY_SUFFIXES) do
    if string.sub(name, -#suffix) == suffix then
      local id = { group = "", kind = "Secret", namespace = obj.metadata.namespace, name = string.sub(name, 1, -#suffix - 1) }
      for _, ref in ipairs(gleaner.referrers(id)) do
        -- Ignore references from Pods and built-in workloads, because the kubelet gives a Pod only the objects that it
        -- names.
        if ref.group ~= "" and ref.group ~= "apps" and ref.group ~= "batch" then return id end
      end
    end
  end
  return nil
end

local function word_count(name) return select(2, string.gsub(name, "[^.-]+", "")) end

-- People put these words into the names of what they set aside. Operators derive no such names.
local SET_ASIDE = { old = true, legacy = true, bak = true, copy = true, orig = true, previous = true, deprecated = true }

local function looks_set_aside(name, part)
  for word in string.gmatch(name, "[^.-]+") do
    if (SET_ASIDE[word] or string.find(word, "^20%d%d$")) and not string.find(part, word, 1, true) then return true end
  end
  return false
end

-- Tells whether an object's name contains a resource's name only by chance. A derived name adds just a few words, as in
-- "logs-es-elastic-user", so one shared word in a longer name may be a coincidence.
local function merely_contains(obj, ref)
  local name = obj.metadata.name
  if not (word_count(ref.name) == 1 and word_count(name) > 4 or looks_set_aside(name, ref.name)) then return false end
  return ref.path == "metadata.name" or not obj.metadata.labels and not gleaner.annotation(obj, marks.helm.key)
end

local function claim_of(obj, own_domain)
  local claim = conventions.claim(obj, own_domain)
  if claim then return "it has " .. claim .. ", by which a program may find it", claim end
  for _, ref in ipairs(referrers_of(obj)) do
    local inferred = marks.inferred(obj, ref) and not merely_contains(obj, ref)
    if inferred and ref.path == "metadata.name" then
      return "its name has that of " .. gleaner.describe(ref) .. " in it, so an operator may derive it", "a custom resource's name"
    elseif inferred then
      return gleaner.describe(ref) .. ", of the same application, may read it through the API", "a program that may read it"
    end
  end
  local companion = companion_of(obj)
  if companion then
    return "it is named as the certificate authority of " .. gleaner.describe(companion) .. ", which is in use", "the name of a Secret in use"
  end
  local writer, role = writer_of(obj)
  if role == "controller" and not own_domain then return "it was written by " .. writer .. ", which may read it again", "the field manager " .. writer end
  return nil
end

local function is_skipped(group, kind)
  for _, skipped in ipairs(gleaner.skipped()) do
    if skipped.group == group and (skipped.kind == kind or skipped.kind == "*") then return true end
  end
  return false
end

---Flags an object that a controller wrote for a resource, if no such resource names it any more.
---@param obj table
---@return table?
function configs.left_by_source(obj)
  local fact = marks.fact(obj, "output")
  if not fact then return nil end
  local kind, group = string.match(fact.of, "^([^.]*)%.?(.*)$")
  if referrers_of(obj)[1] or is_skipped(group, kind) or claim_of(obj, group) then return nil end
  local writer = writer_of(obj)
  local copied = not string.find(writer or "", fact.pack, 1, true)
  return usage.flag(obj, "SourceDeleted", marks.cite(fact) .. " No " .. kind .. " names it now, and no other reference was found.",
    "Delete it, " .. KEEP_IT, copied and "it may be a copy, as " .. fact.pack .. " is not its writer." or nil)
end

local claims, claimed = {}, 0

---Holds back an object that some program seems to look for. With params.showClaimed it is a low finding instead.
---@param obj table
---@return table?
function configs.claimed(obj)
  local why, claim = claim_of(obj)
  if not why then return nil end
  if params.showClaimed == "true" then
    return gleaner.flag("Claimed", "No reference found, but " .. why .. ". Find out whether that program is still there.", "low")
  end
  claims[claim] = (claims[claim] or 0) + 1
  claimed = claimed + 1
  return gleaner.keep("Claimed", "No reference found, but " .. why .. ".")
end

---Flags an object. The finding is high only if a person or a deployment tool wrote it, and usage.flag has no doubt.
---@param obj table
---@return table
function configs.flag(obj)
  local namesake = referrers_of(obj)[1]
  local stale = namesake and marks.referrers(obj)[1]
  if stale then
    return gleaner.flag("OnlyUnusedReferrers",
      gleaner.describe(stale) .. " has its name in " .. stale.path .. ", but is not in use itself. Deal with that first.", "low")
  end
  local writer, role = writer_of(obj)
  if namesake then
    return usage.flag(obj, "Unreferenced", "No reference found.", "Delete it, " .. KEEP_IT,
      "its name has that of " .. gleaner.describe(namesake) .. " in it, so a program may derive it.")
  elseif role == "deployer" then
    local step = writer == "kubectl-create" and "Delete it, " or "Delete it and any manifest of it, "
    return usage.flag(obj, "Unreferenced", "No reference found; written by " .. writer .. ".", step .. KEEP_IT)
  end
  local doubt = writer and writer .. " wrote it, and is not known as a deployment tool (params.managers)"
    or gleaner.has_managed_fields() and "nothing records who wrote it (an empty object has no field managers)" or "the files do not show who wrote it"
  return gleaner.flag("Unreferenced", "No reference found, but " .. doubt .. ". Delete it, " .. KEEP_IT, "low")
end

---Adds a note that counts what configs.claimed held back, with the commonest claims.
---@param kind string
function configs.note(kind)
  if claimed == 0 then return end
  local commonest = {}
  for claim in pairs(claims) do commonest[#commonest + 1] = claim end
  table.sort(commonest, function(a, b) return claims[a] > claims[b] or claims[a] == claims[b] and a < b end)
  local shown = {}
  for place = 1, math.min(3, #commonest) do shown[place] = string.format("%s: %d", commonest[place], claims[commonest[place]]) end
  gleaner.note(string.format(
    "Held back %d unreferenced %s%s that a program may look for (%s). The param showClaimed=true lists them, and descriptiveKeys clears a key.",
    claimed, kind, claimed == 1 and "" or "s", table.concat(shown, "; ")))
end

return configs
