-- Rules that every policy about unused objects shares.
local gleaner = require("gleaner")
local marks = require("gleaner.marks")
local pods = require("gleaner.pods")

local usage = {}

---Tells whether a namespace belongs to Kubernetes or to a distribution of it.
---@param namespace? string
---@return boolean
function usage.system_namespace(namespace)
  if namespace == nil or namespace == "" then return false end
  return marks.fact({ group = "", kind = "Namespace", name = namespace }, "system") ~= nil
end

-- Maps the meaning of a knowledge pack's mark to the reason of its keep verdict.
local REASONS = { used = "Convention", record = "Convention", automatic = "Convention", asleep = "Parked" }

---Returns a keep verdict if a knowledge pack says that an object is in use or asleep; else nil.
---@param obj table
---@param overlook? fun(fact: table): boolean Tells which marks do not count.
---@return table?
function usage.marked(obj, overlook)
  for _, fact in ipairs(marks.facts(obj)) do
    if REASONS[fact.means] and not (overlook and overlook(fact)) then return gleaner.keep(REASONS[fact.means], marks.cite(fact)) end
  end
  return nil
end

---Returns a keep verdict for an object that is owned, kept on purpose, a hook, part of the cluster itself, or that
---usage.marked keeps; else nil.
---@param obj table
---@param overlook? fun(fact: table): boolean Tells which marks do not count.
---@return table?
function usage.held(obj, overlook)
  local held = marks.held(obj)
  if held then return held end
  if #marks.facts(obj) > 0 then
    local system = marks.fact(obj, "system")
    held = system and not (overlook and overlook(system)) and gleaner.keep("System", marks.cite(system)) or usage.marked(obj, overlook)
    if held then return held end
  elseif not obj.metadata.annotations and not gleaner.label(obj, "kustomize.toolkit.fluxcd.io/name") then
    return nil
  end
  local opt_out = marks.opt_out(obj)
  if opt_out then return gleaner.keep("Retained", "It is kept on purpose (" .. opt_out .. ").") end
  if gleaner.annotation(obj, "helm.sh/hook") or gleaner.annotation(obj, "argocd.argoproj.io/hook") then
    return gleaner.keep("Hook", "It is a deployment hook, and what uses it exists only during a release.")
  end
  return nil
end

---Returns the keep verdict that an item of gleaner.referrers gives.
---@param ref table
---@return table
function usage.keep_for(ref)
  if ref.pack then return gleaner.keep("Referenced", gleaner.describe(ref) .. " uses it (" .. marks.place(ref) .. ").") end
  local verb = ref.guessed and " seems to refer to it in " or " refers to it in "
  return gleaner.keep("Referenced", gleaner.describe(ref) .. verb .. ref.path .. ".")
end

---Returns a keep verdict if anything refers to the object; else nil.
---@param obj table
---@return table?
function usage.referenced(obj)
  local ref = marks.referrers(obj)[1]
  return ref and usage.keep_for(ref)
end

---Returns a keep verdict if the audit log shows a recent use of an object, or one within this many seconds; else nil.
---@param obj table
---@param within number
---@return table?
function usage.audited(obj, within)
  local use = gleaner.last_used(obj)
  if not use or not (use.recent or gleaner.age(use.time) < within) then return nil end
  return gleaner.keep("RecentlyUsed", "It was used on " .. os.date("%F", use.time) .. (use.user ~= "" and " by " .. use.user or "") .. ", as the audit log shows.")
end

---Returns the keep verdict for a path from gleaner.graph. "gleaner explain" shows its steps under "Kept alive by".
---@param path table[]
---@return table
function usage.reachable(path)
  local steps = {}
  for place, step in ipairs(path) do steps[place] = gleaner.describe(step) .. " (" .. step.why .. ")" end
  return gleaner.keep("Reachable", table.concat(steps, " -> "))
end

local SCALABLE = { Deployment = true, StatefulSet = true }

-- The index links the name "*" to the operators that run in a namespace, and to the programs that may create Pods or scale workloads in it.
local hidden_users = {}

local function hidden_user(obj)
  local key = obj.kind .. "/" .. (obj.metadata.namespace or "")
  if hidden_users[key] == nil then
    hidden_users[key] = false
    for _, ref in ipairs(gleaner.referrers({ group = gleaner.id(obj).group, kind = obj.kind, namespace = obj.metadata.namespace, name = "*" })) do
      if ref.guessed and not hidden_users[key] then
        hidden_users[key] = gleaner.describe(ref) .. (SCALABLE[obj.kind] and " may scale workloads here, and may wake it."
          or " is an operator or may create Pods here, and may know its name.")
      end
    end
  end
  return hidden_users[key]
end

---Flags an object that nothing refers to. The finding is low if there is a doubt, or a user that the scan cannot see is likely.
---@param obj table
---@param reason string
---@param evidence string
---@param advice string
---@param doubt? string A clause for after "But".
---@return table
function usage.flag(obj, reason, evidence, advice, doubt)
  local skipped = marks.skipped_user(obj)
  -- Replace the policy's message, which would claim that the skipped kind does not use the object.
  if skipped then evidence = "No use of it was found." end
  doubt = doubt or skipped or hidden_user(obj)
  if doubt then return gleaner.flag(reason, evidence .. " But " .. doubt .. " " .. advice, "low") end
  return gleaner.flag(reason, evidence .. " " .. advice)
end

---Reads a selector's objects, and returns a function that tells whether one is among them. When only one namespace is
---read, any object outside it counts as present.
---@param selector string
---@return fun(kind: string, namespace: string?, name: string): boolean
function usage.finder(selector)
  local function key(kind, namespace, name) return (kind or "") .. "/" .. (namespace or "") .. "/" .. (name or "") end
  local keys = {}
  for obj in gleaner.objects(selector) do keys[key(obj.kind, obj.metadata.namespace, obj.metadata.name)] = true end
  local only = gleaner.only_namespace()
  return function(kind, namespace, name) return keys[key(kind, namespace, name)] == true or only ~= nil and namespace ~= only end
end

-- Many routes can name one Service, and each of them is among its referrers.
local service_makers = {}

---Returns a clause for after "But" if an operator may yet make a Service that does not exist; else nil.
---@param namespace string
---@param name string
---@return string?
function usage.service_to_come(namespace, name)
  local key = (namespace or "") .. "/" .. name
  if service_makers[key] == nil then
    local source = pods.namesake(namespace, name, 3)
    for _, ref in ipairs(name ~= "" and gleaner.referrers({ group = "", kind = "Service", namespace = namespace, name = name }) or {}) do
      if ref.pack then source = source or ref end
    end
    service_makers[key] = source and gleaner.describe(source) or false
  end
  return service_makers[key] and "the operator of " .. service_makers[key] .. " may make the Service " .. name .. "." or nil
end

---Tells whether an Ingress's annotations have its controller answer by itself. Its backend is then a placeholder.
---@param ingress table
---@return boolean
function usage.answers_itself(ingress)
  for key in pairs(ingress.metadata.annotations or {}) do
    if string.find(key, "/default%-backend$") then return true end
    if string.find(key, "redirect") and not string.find(key, "ssl%-redirect") or string.find(key, "/actions%.") or string.find(key, "snippet") then
      return true
    end
  end
  return false
end

---The same as pods.of_workloads in gleaner.pods, which needs no reference index.
usage.pods = pods.of_workloads

return usage
