---@meta gleaner
-- Annotations for the Lua language server. docs/reference/lua.md says how to use them, and has an example for each helper.

---@class gleaner.Object A Kubernetes object, as its JSON.
---@field apiVersion string
---@field kind string
---@field metadata table<string, any>
---@field [string] any

---@class gleaner.ID
---@field group string Empty for the core group.
---@field kind string
---@field namespace string Empty for a cluster-scoped object.
---@field name string

---@class gleaner.Reference: gleaner.ID
---@field path string The field that holds the name.
---@field guessed boolean A value equals the name, in a field that is not known to hold one.
---@field optional boolean The referrer works without the object.
---@field pack? string The knowledge pack that says so.

---@class gleaner.Relation: gleaner.ID
---@field type "owner"|"dependent"|"content"|"selector"|"operator"|"companion"|"ruled-out" What this object is to the one that was asked about.
---@field path string
---@field guessed boolean A selector does not say which kind it is about, or a companion is only named alike.
---@field pack? string

---@class gleaner.PodSource: gleaner.ID
---@field labels table<string, string> The value "*" stands for any.
---@field path string
---@field pack? string Without a pack, the labels are a guess.

---@class gleaner.Fact
---@field means "used"|"asleep"|"kept"|"system"|"automatic"|"record"|"output"
---@field why string
---@field pack string
---@field key string The label or annotation that matched, or "".
---@field of string For an output, the resource that it was written for.
---@field custom boolean The pack is the user's own.

---@class gleaner.Verdict
---@field matching boolean
---@field reason? string
---@field message? string
---@field confidence? "high"|"low"
---@field app? string The application that the object belongs to. Findings of one namespace with the same app are shown as one item.
---@field risk? string The harm that the object can do while it stays, in a few words.

---@class gleaner.DesiredSet
---@field name string
---@field selector string
---@field recordedAt? number Seconds since 1970; nil for manifests.
---@field members gleaner.ID[]
---@field namespace? string The -n that the set was made with.
---@field namespaces? string[] The namespaces that the set covers; nil for the whole cluster.
---@field dropped gleaner.ID[] The cluster-scoped objects that only earlier versions of the record had. A set with namespaces covers these too.

---@class gleaner.Manager
---@field manager string
---@field operation "Apply"|"Update"
---@field subresource? string
---@field time? string RFC 3339.

---@class gleaner.Applied: gleaner.ID
---@field labels table<string, string>
---@field annotations table<string, string>

---@class gleaner.Release
---@field name string
---@field namespace string
---@field version number
---@field status string
---@field objects gleaner.ID[]
---@field generated gleaner.ID[] The objects that have only a generateName, which stands as their name.
---@field hooks gleaner.ID[]

---@alias gleaner.Named gleaner.Object|gleaner.ID

---@type gleaner.Object In a selector's evaluate and in transform.
obj = nil
---@type gleaner.Object[] In aggregatedSelection.
resources = nil
---@type table<string, string>
params = nil
---@type table<string, number>
metrics = nil
---@type {reason: string, message: string, type: string, count: number, lastTimestamp: string}[]
events = nil
---@type string
logs = nil
---@type string
logsPrevious = nil
---@type table<string, string>
logsByContainer = nil
---@type table<string, string>
logsPreviousByContainer = nil

local gleaner = {}

---Calls a function for each candidate, and returns the script's result.
---@param decide fun(obj: gleaner.Object): gleaner.Verdict?
---@return table
function gleaner.judge(decide) end

---A finding.
---@param reason string
---@param message? string
---@param confidence? "high"|"low"
---@return gleaner.Verdict
function gleaner.flag(reason, message, confidence) end

---Why an object is held back, for `gleaner explain`.
---@param reason string
---@param message? string
---@return gleaner.Verdict
function gleaner.keep(reason, message) end

---Adds a line to the Report.
---@param text string
function gleaner.note(text) end

---Gives a warning, which the CLI prints on stderr.
---@param text string
function gleaner.warn(text) end

---Walks the objects of the selectors with a name, or of all.
---@param selector? string
---@return fun(): gleaner.Object?
function gleaner.objects(selector) end

---Walks the objects that may become findings.
---@param selector? string
---@return fun(): gleaner.Object?
function gleaner.candidates(selector) end

---False if something could not be read.
---@param selector? string
---@return boolean
function gleaner.complete(selector) end

---The namespace outside which nothing was read, or nil; and whether the selector's objects in it were all read.
---@param selector? string
---@return string?, boolean
function gleaner.only_namespace(selector) end

---False if the cluster has none of the selector's kinds.
---@param selector string
---@return boolean
function gleaner.installed(selector) end

---The kinds that `skipKinds` keeps out of wildcards. `kind` is "*" for an API group that is down.
---@return {group: string, kind: string, namespaced: boolean}[]
function gleaner.skipped() end

---False for files without managedFields.
---@return boolean
function gleaner.has_managed_fields() end

---What refers to an object. Needs `references: true`.
---@param obj gleaner.Named
---@return gleaner.Reference[]
function gleaner.referrers(obj) end

---What an object refers to. Needs `references: true`.
---@param obj gleaner.Named
---@return gleaner.Reference[]
function gleaner.references(obj) end

---The wanted sets, from --desired or `gleaner record`.
---@return gleaner.DesiredSet[]
function gleaner.desired() end

---@param obj gleaner.Named
---@return gleaner.ID
function gleaner.id(obj) end

---A string that is the same for an object and its id.
---@param obj gleaner.Named
---@return string
function gleaner.key(obj) end

---Gives "Secret shop/db".
---@param obj gleaner.Named
---@return string
function gleaner.describe(obj) end

---Follows keys, and gives nil where one is missing.
---@param value any
---@param ... string|integer
---@return any
function gleaner.get(value, ...) end

---@param obj gleaner.Object
---@param key string
---@return string?
function gleaner.label(obj, key) end

---@param obj gleaner.Object
---@param key string
---@return string?
function gleaner.annotation(obj, key) end

---Applies a label selector. Nil matches nothing, and an empty selector everything.
---@param selector string|{matchLabels: table?, matchExpressions: table?}|nil
---@param labels table<string, string>|gleaner.Object|nil
---@return boolean
function gleaner.matches(selector, labels) end

---The field managers, or those that own the field at a path.
---@param obj gleaner.Object
---@param ... string
---@return gleaner.Manager[]
function gleaner.managers(obj, ...) end

---The metadata in kubectl's last-applied annotation.
---@param obj gleaner.Object
---@return gleaner.Applied?
function gleaner.last_applied(obj) end

---@param text string? RFC 3339.
---@return number? seconds Since 1970.
---@return string? problem
function gleaner.parse_time(text) end

---@param text string? Such as "36h" or "7d".
---@return number? seconds
---@return string? problem
function gleaner.parse_duration(text) end

---@param since gleaner.Object|string|number|nil
---@return number? seconds
---@return string? problem
function gleaner.age(since) end

---@param seconds number
---@return string
function gleaner.format_duration(seconds) end

---@param text string?
---@param separator string Plain text, not a pattern.
---@return string[]
function gleaner.split(text, separator) end

---@param pattern string With *, ? and [a-z].
---@param text string?
---@return boolean
function gleaner.glob(pattern, text) end

---@param text string?
---@return any value
---@return string? problem
function gleaner.json_decode(text) end

---@param text string?
---@return string? bytes
---@return string? problem
function gleaner.base64_decode(text) end

---@param text string
---@return string hex
function gleaner.sha256(text) end

---The ID that an ApplySet with this parent has.
---@param parent gleaner.Named
---@return string
function gleaner.applyset_id(parent) end

---The name suffix that a Kustomize generator gives this content.
---@param obj gleaner.Object A ConfigMap or a Secret.
---@return string? suffix
---@return string? problem
function gleaner.kustomize_hash(obj) end

---@param record gleaner.Object A Secret or ConfigMap of Helm's.
---@return gleaner.Release? release
---@return string? problem
function gleaner.helm_release(record) end

---When the first certificate ends.
---@param pem string? PEM, or its base64.
---@return number? seconds Since 1970.
---@return string? problem
function gleaner.certificate_expiry(pem) end

---An object's links to others, apart from references by name.
---@param obj gleaner.Named
---@return gleaner.Relation[]
function gleaner.relations(obj) end

---The objects in an object's ownerReferences.
---@param obj gleaner.Named
---@return gleaner.ID[]
function gleaner.owners(obj) end

---@class gleaner.Step: gleaner.ID
---@field why string For a root, why it is one. For any other step, how the step before keeps it alive.

---@class gleaner.Graph
---@field path fun(obj: gleaner.Named): gleaner.Step[]? The steps from a root to the object, or nil if no root reaches it.
---@field groups fun(objects: gleaner.Named[]): gleaner.ID[][] Those that no root reaches, in groups that are linked to each other.

---Tells what a policy's roots keep alive. An object is kept alive by its referrers, owners and dependents, and by what selects it.
---@param root fun(id: gleaner.ID): string? Why an object is a root, or nil.
---@param keepers? fun(id: gleaner.ID): gleaner.Step[]? More objects that keep this one alive.
---@return gleaner.Graph
function gleaner.graph(root, keepers) end

---The object that "gleaner explain" asks about, or nil.
---@return gleaner.ID?
function gleaner.explained() end

---The custom resources and programs for which Pods may be made in a namespace, or with "*" in any.
---@param namespace string
---@return gleaner.PodSource[]
function gleaner.pod_sources(namespace) end

---The marks of knowledge packs that an object has.
---@param obj gleaner.Named
---@return gleaner.Fact[]
function gleaner.facts(obj) end

---The lists of all knowledge packs together.
---@return {tools: table[], aliases: table[]?, descriptiveKeys: string[], settingKeys: string[], managers: string[]}
function gleaner.knowledge() end

---An object's latest use in the audit log, or nil. Silence proves nothing.
---@param obj gleaner.Named
---@return {time: number, user: string, program: string, verb: string, recent: boolean}?
function gleaner.last_used(obj) end

return gleaner
