-- The ways in which an object may be in use although nothing names it. The lists behind them are in the knowledge packs.
local gleaner = require("gleaner")
local marks = require("gleaner.marks")
local usage = require("gleaner.usage")

local conventions = {}

local known = gleaner.knowledge()

local CONTROLLER_WORDS = { "operator", "controller", "manager", "webhook", "server", "agent", "injector", "daemon", "reconciler" }

local function any_glob(globs, text)
  for _, glob in ipairs(globs) do
    if gleaner.glob(glob, text) then return true end
  end
  return false
end

-- Answers are cached, because a cluster has many objects but few distinct keys and managers.
local function remembered(answer)
  local answers = {}
  return function(question)
    if answers[question] == nil then answers[question] = answer(question) end
    return answers[question]
  end
end

local domain = remembered(function(key) return string.match(key, "^([^/]*%.[^/]*)/") or false end)

local descriptive = remembered(function(key)
  local extra = marks.list(params.descriptiveKeys)
  return any_glob(known.descriptiveKeys, key) or any_glob(extra, key) or any_glob(extra, domain(key) or key)
end)

local role_of = remembered(function(manager)
  local name = string.lower(manager)
  if any_glob(known.managers, name) or any_glob(marks.list(string.lower(params.managers or "")), name) then return "deployer" end
  for _, word in ipairs(CONTROLLER_WORDS) do
    if string.find(name, word, 1, true) then return "controller" end
  end
  return "unknown"
end)

-- Returns the first key in alphabetical order that passes, so that messages do not change between runs.
local function first_key(values, passes)
  if not values then return nil end
  local first
  for key in pairs(values) do
    if (not first or key < first) and passes(key) then first = key end
  end
  return first
end

---Returns a keep verdict if a ConfigMap or Secret is known to be in use without being named; else nil.
---@param obj table
---@return table?
function conventions.known(obj)
  local marked = usage.marked(obj)
  if marked then return marked end
  local finalizer = gleaner.get(obj, "metadata", "finalizers", 1)
  if finalizer then return gleaner.keep("Finalizer", "A controller holds it with the finalizer " .. finalizer .. ".") end
  return usage.held(obj)
end

local undescriptive = remembered(function(key) return not descriptive(key) end)
local undescriptive_with_domain = remembered(function(key) return domain(key) and not descriptive(key) end)

local function foreign(passes, own_domain)
  if not own_domain then return passes end
  return function(key) return passes(key) and string.sub("." .. (domain(key) or ""), -#own_domain - 1) ~= "." .. own_domain end
end

---Returns what suggests that some program looks for a ConfigMap or Secret, as "the label x"; else nil.
---@param obj table
---@param own_domain? string Keys in this domain, or below it, are left out.
---@return string?
function conventions.claim(obj, own_domain)
  if obj.type and obj.type ~= "Opaque" and string.sub(obj.type, 1, 14) ~= "kubernetes.io/" and not descriptive(obj.type) then
    return "the type " .. obj.type
  end
  local label = first_key(obj.metadata.labels, foreign(undescriptive, own_domain))
  if label then return "the label " .. label end
  local annotation = first_key(obj.metadata.annotations, foreign(undescriptive_with_domain, own_domain))
  if annotation then return "the annotation " .. annotation end
  local manager = gleaner.label(obj, "app.kubernetes.io/managed-by")
  if manager and role_of(manager) == "controller" then return "the label app.kubernetes.io/managed-by=" .. manager end
  return nil
end

-- A key addresses a program if it has a slash or a dot. Some tools use a dot in place of a domain, as in
-- "sablier.enable".
local names_a_program = remembered(function(key)
  return string.find(key, "[./]") ~= nil and not descriptive(key) and not any_glob(known.settingKeys, key)
end)

---Returns a label or annotation that addresses some program and is not known to be a mere setting, as "the label x"; else nil.
---It suits kinds such as Services and Deployments, whose plain labels say nothing.
---@param obj table
---@return string?
function conventions.program_mark(obj)
  local label = first_key(obj.metadata.labels, names_a_program)
  if label then return "the label " .. label end
  local annotation = first_key(obj.metadata.annotations, names_a_program)
  return annotation and "the annotation " .. annotation
end

---Returns the controller that wrote an object, if no person or deployment tool did; else nil. Writes to status do not count.
---@param obj table
---@return string?
function conventions.sole_controller(obj)
  local controller
  for _, entry in ipairs(gleaner.managers(obj)) do
    local role = not entry.subresource and role_of(entry.manager or "")
    if role == "deployer" then return nil end
    if role == "controller" and entry.manager ~= "kube-controller-manager" then controller = entry.manager end
  end
  return controller
end

---Returns the field manager that says most about an object, and whether that is a "controller", "unknown" or a "deployer".
---It returns nil if no manager is recorded.
---@param obj table
---@return string? manager
---@return string? role
function conventions.writer(obj)
  local writer, role
  for _, entry in ipairs(gleaner.managers(obj)) do
    local its_role = role_of(entry.manager or "")
    if its_role == "controller" then return entry.manager, its_role end
    if role ~= "unknown" then
      writer = entry.manager
      role = its_role
    end
  end
  return writer, role
end

return conventions
