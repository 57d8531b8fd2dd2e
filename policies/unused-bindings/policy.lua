local gleaner = require("gleaner")
local caution = require("gleaner.caution")
local marks = require("gleaner.marks")
local pods = require("gleaner.pods")
local usage = require("gleaner.usage")

local function is_binding(ref) return ref.kind == "RoleBinding" or ref.kind == "ClusterRoleBinding" end

-- RBAC goes by an account's name alone. One that is impersonated, as Flux does, needs no object, and an operator may make one later.
-- Returns a clause for after "But", or nil.
local function doubt_about(namespace, name)
  local account = { group = "", kind = "ServiceAccount", namespace = namespace, name = name }
  local fact = marks.fact(account, "used")
  if fact then return "that account needs no object. " .. marks.cite(fact) end
  for _, ref in ipairs(gleaner.referrers(account)) do
    if not is_binding(ref) then return gleaner.describe(ref) .. " names that account (" .. marks.place(ref) .. "), and may act as it." end
  end
  local namesake = pods.namesake(namespace, name, 2)
  return namesake and "the operator of " .. gleaner.describe(namesake) .. " may make that account."
end

-- Many bindings can name one account, and each of them is among its referrers.
local doubts = {}

local function may_act_as(namespace, name)
  if not namespace or (name or "") == "" then return nil end
  local key = namespace .. "/" .. name
  if doubts[key] == nil then doubts[key] = doubt_about(namespace, name) or false end
  return doubts[key]
end

function evaluate()
  local exists = usage.finder("ends")
  return caution.judge_unused(function(binding)
    local held, home, role = usage.held(binding), binding.metadata.namespace, binding.roleRef or {}
    if held then return held end
    if not exists(role.kind, role.kind == "Role" and home or nil, role.name) then
      return gleaner.flag("RoleMissing", string.format("Its %s %s does not exist. Restore that, or delete the binding.", role.kind or "role", role.name or ""))
    end
    local missing, doubt
    for _, subject in ipairs(binding.subjects or {}) do
      local namespace = subject.namespace ~= "" and subject.namespace or home
      -- Users and groups live outside the cluster.
      if subject.kind ~= "ServiceAccount" or exists("ServiceAccount", namespace, subject.name) then
        return gleaner.keep("Grants", string.format("It grants its role to %s %s.", subject.kind or "", subject.name or ""))
      end
      missing = missing or (namespace or "") .. "/" .. (subject.name or "")
      doubt = doubt or may_act_as(namespace, subject.name)
    end
    if not missing then return gleaner.flag("NoSubjects", "It grants its role to nobody. Delete it.") end
    local evidence = "None of its ServiceAccounts exists, and whoever creates " .. missing .. " gets the role."
    if doubt then return gleaner.flag("SubjectsMissing", evidence .. " But " .. doubt, "low") end
    return gleaner.flag("SubjectsMissing", evidence .. " Delete it.")
  end)
end
