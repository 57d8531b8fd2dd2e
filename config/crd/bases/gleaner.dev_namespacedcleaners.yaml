---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: namespacedcleaners.gleaner.dev
spec:
  group: gleaner.dev
  names:
    kind: NamespacedCleaner
    listKind: NamespacedCleanerList
    plural: namespacedcleaners
    singular: namespacedcleaner
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.schedule
      name: Schedule
      type: string
    - jsonPath: .spec.action
      name: Action
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.findings
      name: Findings
      type: integer
    - jsonPath: .status.lastRunTime
      name: Last Run
      type: date
    - jsonPath: .status.nextScheduleTime
      name: Next Run
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.serviceAccountName
      name: Account
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NamespacedCleaner is a team's own Cleaner. It reads and acts
          in its namespace alone, with the rights of a ServiceAccount there.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec says what to look for, when, as whom, and what to do
              about it.
            properties:
              actAfter:
                description: |-
                  ActAfter is how long the controller waits before it acts on a finding, as a duration such as "7d". It counts from the first
                  complete run that would have acted, and starts again after a run that would not. Runs on demand do not shorten it.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration such as 90m, 36h or 7d
                  rule: 'self.matches(''^([0-9]{1,4}([.][0-9]+)?w)?([0-9]{1,4}([.][0-9]+)?d)?([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,4}s)?$'')
                    ? size(self) > 0 : duration(self) >= duration(''0s'')'
              actOn:
                description: ActOn limits the action to findings with one of these
                  reasons. The default is all reasons.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              action:
                default: Scan
                description: 'Action is what happens to findings: Scan only reports
                  them.'
                enum:
                - Scan
                - Delete
                - Transform
                type: string
              backup:
                description: Backup set to false acts without storing a backup first.
                  Such an action cannot be undone.
                type: boolean
              blastRadiusLimit:
                description: BlastRadiusLimit cancels the whole action when it would
                  touch too many objects.
                properties:
                  maxCount:
                    description: MaxCount is the most objects that one run may act
                      on.
                    minimum: 0
                    type: integer
                  maxPercentage:
                    description: MaxPercentage is the largest share of the selected
                      objects of any one kind that a run may act on.
                    maximum: 100
                    minimum: 1
                    type: integer
                type: object
              deleteOptions:
                description: DeleteOptions go with each delete request.
                properties:
                  gracePeriodSeconds:
                    description: GracePeriodSeconds overrides the object's own grace
                      period.
                    format: int64
                    minimum: 0
                    type: integer
                  propagationPolicy:
                    description: PropagationPolicy says what becomes of the object's
                      dependents. The default is Background.
                    enum:
                    - Background
                    - Foreground
                    - Orphan
                    type: string
                type: object
              exclude:
                description: Exclude keeps objects that match any rule out of the
                  findings. Aggregated scripts still see them.
                items:
                  description: ExcludeRule matches an object when every field that
                    it sets matches.
                  properties:
                    kinds:
                      description: Kinds are written as "Secret" or "Certificate.cert-manager.io".
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    labelSelector:
                      description: LabelSelector is written as for kubectl, such as
                        "tier in (db,cache)".
                      type: string
                    names:
                      description: Names are globs such as "*-backup".
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    namespaces:
                      description: Namespaces are globs such as "team-*". They also
                        match the Namespace objects themselves.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                  type: object
                  x-kubernetes-validations:
                  - message: set at least one of namespaces, names, kinds and labelSelector
                    rule: has(self.namespaces) || has(self.names) || has(self.kinds)
                      || has(self.labelSelector)
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              maxPerRun:
                description: |-
                  MaxPerRun is how many findings one run acts on, oldest first. The rest are pending. When it is set,
                  blastRadiusLimit counts only the findings that have newly become due. It does not count the backlog, which is the
                  findings that an earlier run with the action Scan had reported.
                minimum: 1
                type: integer
              minAge:
                description: MinAge is how old an object must be before it is acted
                  on, as a duration such as "36h" or "7d". Younger ones are reported.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration such as 90m, 36h or 7d
                  rule: 'self.matches(''^([0-9]{1,4}([.][0-9]+)?w)?([0-9]{1,4}([.][0-9]+)?d)?([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,4}s)?$'')
                    ? size(self) > 0 : duration(self) >= duration(''0s'')'
              notifications:
                description: Notifications are the channels that a run's result is
                  sent to. The Report is written with or without them.
                items:
                  description: Notification is one channel that the results of a Cleaner's
                    runs are sent to.
                  properties:
                    allowedDomains:
                      description: AllowedDomains are the mail domains that a Namespace's
                        annotation may name, such as "example.com".
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    digest:
                      description: |-
                        Digest is a cron schedule. Instead of a message after each run, each destination then gets one message with the
                        news of all Cleaners that have the same digest and Secret. Its zone is that of its CRON_TZ= prefix, or else timeZone.
                      type: string
                    everyRun:
                      description: |-
                        EveryRun posts after every run. By default a message is sent only when the findings have changed, or the run
                        acted or failed.
                      type: boolean
                    name:
                      description: Name is unique within the Cleaner.
                      type: string
                    notificationRef:
                      description: NotificationRef names the Secret with the channel's
                        address and credentials.
                      properties:
                        apiVersion:
                          description: API version of the referent.
                          type: string
                        fieldPath:
                          description: |-
                            If referring to a piece of an object instead of an entire object, this string
                            should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                            For example, if the object reference is to a container within a pod, this would take on a value like:
                            "spec.containers{name}" (where "name" refers to the name of the container that triggered
                            the event) or if no container name is specified "spec.containers[2]" (container with
                            index 2 in this pod). This syntax is chosen only to have some well-defined way of
                            referencing a part of an object.
                          type: string
                        kind:
                          description: |-
                            Kind of the referent.
                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                          type: string
                        name:
                          description: |-
                            Name of the referent.
                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                          type: string
                        namespace:
                          description: |-
                            Namespace of the referent.
                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                          type: string
                        resourceVersion:
                          description: |-
                            Specific resourceVersion to which this reference is made, if any.
                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                          type: string
                        uid:
                          description: |-
                            UID of the referent.
                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    perTeam:
                      description: |-
                        PerTeam sends each namespace's findings to the Slack channel or the mailbox in its annotation gleaner.dev/slack-channel
                        or gleaner.dev/email, and the rest to the Secret's own. Slack needs a bot token, and mail needs allowedDomains.
                        A webhook is called once for each value of the Namespaces' team label.
                      type: boolean
                    type:
                      description: Type is the kind of channel.
                      enum:
                      - CleanerReport
                      - Event
                      - Slack
                      - Teams
                      - Discord
                      - Webex
                      - Telegram
                      - SMTP
                      - Webhook
                      type: string
                  required:
                  - name
                  - type
                  type: object
                  x-kubernetes-validations:
                  - message: perTeam works only with the types Slack, SMTP and Webhook
                    rule: '!has(self.perTeam) || !self.perTeam || self.type in [''Slack'',
                      ''SMTP'', ''Webhook'']'
                  - message: digest does not work with the types Event and CleanerReport
                    rule: '!has(self.digest) || size(self.digest) == 0 || !(self.type
                      in [''Event'', ''CleanerReport''])'
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              occurrenceThreshold:
                default: 1
                description: |-
                  OccurrenceThreshold is how many runs in a row must find an object before it is acted on. The object is reported
                  from the first run on.
                minimum: 0
                type: integer
              params:
                additionalProperties:
                  type: string
                description: Params are string values that scripts read from the global
                  "params".
                type: object
              quarantine:
                description: |-
                  Quarantine, a duration such as "7d", makes Delete first switch the object off, reversibly, and mark it with the date.
                  It is deleted after this long, unless someone has switched it on again.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration such as 90m, 36h or 7d
                  rule: 'self.matches(''^([0-9]{1,4}([.][0-9]+)?w)?([0-9]{1,4}([.][0-9]+)?d)?([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,4}s)?$'')
                    ? size(self) > 0 : duration(self) >= duration(''0s'')'
              resourcePolicySet:
                description: ResourcePolicySet chooses the objects to look at and
                  decides which of them are findings.
                properties:
                  aggregatedSelection:
                    description: |-
                      AggregatedSelection is Lua that sees all selected objects together.
                      Its function evaluate() returns {resources = {{resource = obj, message = "why"}, ...}}.
                    type: string
                  references:
                    description: References reads every kind in the cluster and indexes
                      what refers to what, for gleaner.referrers().
                    type: boolean
                  resourceSelectors:
                    description: ResourceSelectors list the objects. Without an aggregatedSelection,
                      every candidate that passes is a finding.
                    items:
                      description: ResourceSelector lists objects of one kind, or
                        of all kinds. An object must pass every filter that is set.
                      properties:
                        annotationSelector:
                          description: AnnotationSelector is written like a label
                            selector, and is applied to annotations.
                          type: string
                        desiredSets:
                          description: |-
                            DesiredSets selects only objects that match the label selector of a desired set. Desired sets list the objects
                            that should exist, and scripts get them from gleaner.desired().
                          type: boolean
                        evaluate:
                          description: |-
                            Evaluate is Lua that runs for each object, as the global "obj".
                            Its function evaluate() returns {matching = true, message = "why"}. Without it, every object passes.
                          type: string
                        evidence:
                          description: Evidence makes these objects visible to the
                            aggregated script but never findings. No exclusion hides
                            them.
                          type: boolean
                        excludeDeleted:
                          default: true
                          description: ExcludeDeleted drops objects that are already
                            terminating. It never applies to evidence.
                          type: boolean
                        fieldSelector:
                          description: FieldSelector is written as for kubectl --field-selector.
                          type: string
                        fields:
                          description: Fields are the top-level fields that scripts
                            get beside apiVersion, kind and metadata. The default
                            is all.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        group:
                          description: 'Group is the API group: empty for the core
                            group, "*" for any.'
                          type: string
                        includeEvents:
                          description: IncludeEvents gives Evaluate the object's Events,
                            newest first, as the global "events".
                          type: boolean
                        kind:
                          description: Kind is singular, such as "Pod". "*" means
                            every listable kind of the group, except Events and Reports.
                          minLength: 1
                          type: string
                        labelFilters:
                          description: LabelFilters must all hold.
                          items:
                            description: LabelFilter is one condition on a label.
                            properties:
                              key:
                                description: Key is the label's key.
                                type: string
                              operation:
                                description: Operation is the comparison. Different
                                  also holds when the label is absent.
                                enum:
                                - Equal
                                - Different
                                - Has
                                - DoesNotHave
                                type: string
                              value:
                                description: Value is what Equal and Different compare
                                  with.
                                type: string
                            required:
                            - key
                            - operation
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        labelSelector:
                          description: LabelSelector is written as for kubectl --selector.
                          type: string
                        logSource:
                          description: LogSource gives Evaluate a Pod's logs, as the
                            globals "logs" and "logsByContainer".
                          properties:
                            containers:
                              description: Containers are the names of the containers
                                to read. The default is all regular ones.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            previous:
                              description: Previous also reads the logs from before
                                each container's last restart, as "logsPrevious" and
                                "logsPreviousByContainer".
                              type: boolean
                            tailLines:
                              default: 50
                              description: TailLines is how many lines to read from
                                the end of each log.
                              format: int64
                              type: integer
                          type: object
                        metadataOnly:
                          description: MetadataOnly fetches only apiVersion, kind
                            and metadata.
                          type: boolean
                        metricQueries:
                          description: MetricQueries run once per run. Evaluate reads
                            their values from the global "metrics".
                          items:
                            description: MetricQuery is one PromQL query.
                            properties:
                              name:
                                description: Name is the key of the value in the global
                                  "metrics".
                                minLength: 1
                                type: string
                              query:
                                description: Query must give a scalar or exactly one
                                  series.
                                minLength: 1
                                type: string
                            required:
                            - name
                            - query
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        metricSource:
                          description: MetricSource is the Prometheus server that
                            answers MetricQueries.
                          properties:
                            path:
                              description: Path is the query endpoint. The default
                                is "api/v1/query".
                              type: string
                            secretRef:
                              description: SecretRef names a Secret with the key "token",
                                or with "username" and "password".
                              properties:
                                name:
                                  description: name is unique within a namespace to
                                    reference a secret resource.
                                  type: string
                                namespace:
                                  description: namespace defines the space within
                                    which the secret name must be unique.
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            url:
                              description: URL is the server's base address.
                              minLength: 1
                              type: string
                          required:
                          - url
                          type: object
                        name:
                          description: Name lets an aggregated script ask for this
                            selector's objects. Several selectors may share one.
                          type: string
                        namePattern:
                          description: NamePattern is a regular expression (RE2) that
                            must occur in the name.
                          type: string
                        namespace:
                          description: Namespace limits the list to one namespace.
                          type: string
                        namespaceSelector:
                          description: |-
                            NamespaceSelector limits the list to namespaces with these labels, plus Namespace if that is set.
                            When it matches no namespace, it selects no object.
                          type: string
                        optional:
                          description: Optional makes a kind that is not installed
                            an empty list instead of an error.
                          type: boolean
                        version:
                          description: Version is the API version. Empty means the
                            preferred one.
                          type: string
                      required:
                      - kind
                      type: object
                      x-kubernetes-validations:
                      - message: metricQueries need a metricSource
                        rule: '!has(self.metricQueries) || size(self.metricQueries)
                          == 0 || has(self.metricSource)'
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - resourceSelectors
                type: object
              rollback:
                description: Rollback also copies objects into the Report before they
                  are acted on. Secrets are never copied there.
                properties:
                  storage:
                    default: Report
                    description: Storage is always Report.
                    enum:
                    - Report
                    type: string
                type: object
              schedule:
                description: Schedule is a five-field cron expression, a descriptor
                  such as "@daily", or "@every 1h".
                maxLength: 256
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: must have five fields (minute hour day-of-month month day-of-week;
                    there is no seconds field), or be a descriptor such as @daily
                    or @every 1h
                  optionalOldSelf: true
                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || self.contains('@')
                    || self.matches('^[[:space:]]*((CRON_)?TZ=[^[:space:]]+[[:space:]]+)?[^[:space:]=]+([[:space:]]+[^[:space:]]+){4}[[:space:]]*$')
              serviceAccountName:
                description: ServiceAccountName is the account in this namespace whose
                  rights every read, Secret and action uses.
                maxLength: 253
                minLength: 1
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                type: string
              skipKinds:
                description: |-
                  SkipKinds are left out of wildcards and of the reference index, and failing to read them is no error.
                  An entry is a kind ("Lease"), a kind with its group ("Lease.coordination.k8s.io") or a group ("cilium.io").
                  Plurals and short names work too, and an entry that names nothing in the cluster gets a warning.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              startingDeadlineSeconds:
                description: StartingDeadlineSeconds skips a run that could not start
                  within this many seconds of its scheduled time.
                format: int64
                minimum: 0
                type: integer
              suspend:
                description: Suspend stops all runs, one that is under way included.
                type: boolean
              timeZone:
                description: TimeZone is the IANA zone of the schedule, such as "Europe/Oslo".
                  The default is UTC.
                type: string
              timeout:
                description: Timeout limits one run, as a duration such as "30s".
                  The default is ten minutes.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a positive duration such as 30s or 10m
                  rule: 'self.matches(''^([0-9]{1,4}([.][0-9]+)?w)?([0-9]{1,4}([.][0-9]+)?d)?([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,4}s)?$'')
                    ? self.matches(''[1-9]'') : duration(self) > duration(''0s'')'
              transform:
                description: Transform is Lua for the Transform action. Its function
                  transform() returns {resource = obj}, with obj changed.
                type: string
              wholeApps:
                description: 'WholeApps treats the findings that have the same app
                  as one unit: the action applies to all of them, or to none.'
                type: boolean
            required:
            - resourcePolicySet
            - schedule
            - serviceAccountName
            type: object
          status:
            description: Status tells how the last run went and when the next one
              is due.
            properties:
              activeRun:
                description: ActiveRun is the run that is under way. If the controller
                  stops, its successor takes the run up again.
                properties:
                  continues:
                    description: |-
                      Continues is the ID of the first interrupted run that this run resumes. This run's Report includes what that run
                      changed.
                    type: string
                  id:
                    description: ID appears in the run's Report as spec.run.
                    type: string
                  interruptions:
                    description: Interruptions counts how often the controller stopped
                      in the middle of this run.
                    type: integer
                  reviewed:
                    description: Reviewed means that the run acts only on the objects
                      in the annotation gleaner.dev/run-only.
                    type: boolean
                  startTime:
                    description: StartTime is when the run was first started.
                    format: date-time
                    type: string
                required:
                - id
                - startTime
                type: object
              conditions:
                description: Conditions holds Ready, whose message says what to fix.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              failureMessage:
                description: FailureMessage repeats the message of Ready while that
                  is false.
                type: string
              findings:
                description: Findings is the number of findings in the Report.
                type: integer
              lastRunNow:
                description: LastRunNow is the last value of the annotation gleaner.dev/run-now
                  that the controller has seen.
                type: string
              lastRunTime:
                description: LastRunTime is when the last finished run started.
                format: date-time
                type: string
              lastSuccessTime:
                description: LastSuccessTime is when the last complete run ended.
                format: date-time
                type: string
              namespace:
                description: Namespace is the controller's namespace, which holds
                  backups and recorded sets.
                type: string
              nextScheduleTime:
                description: NextScheduleTime is when the next run is due.
                format: date-time
                type: string
              notifications:
                description: Notifications hold the delivery status of each channel.
                items:
                  description: NotificationStatus is the delivery status of one channel.
                  properties:
                    digest:
                      description: Digest identifies the last result that was delivered,
                        so that a restart does not repeat it.
                      type: string
                    error:
                      description: Error says why the last attempt failed.
                      type: string
                    lastSentTime:
                      description: LastSentTime is when a message was last delivered.
                      format: date-time
                      type: string
                    missed:
                      description: Missed lists the runs that changed the cluster
                        and whose message did not arrive, oldest first. The next message
                        includes them.
                      items:
                        description: MissedRun summarises what a run changed, for
                          a channel that did not receive the run's message.
                        properties:
                          backup:
                            description: Backup is the ID that "gleaner restore" takes
                              to undo the run. A merged entry has none.
                            type: string
                          objects:
                            description: Objects names the first few of them.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          outcomes:
                            additionalProperties:
                              type: integer
                            description: Outcomes counts the objects that were acted
                              on, by outcome.
                            type: object
                          runs:
                            description: Runs is 1, unless the oldest runs were merged
                              into this entry to keep the list short. Time is then
                              that of the first.
                            type: integer
                          time:
                            description: Time is when the run started.
                            format: date-time
                            type: string
                          unrestored:
                            description: Unrestored lists the first few of them.
                            items:
                              description: UnrestoredObject is a deleted object that
                                is in use, and that a person has to restore.
                              properties:
                                command:
                                  description: Command restores it. It is empty if
                                    the Cleaner makes no backups.
                                  type: string
                                object:
                                  description: Object is its kind and name, such as
                                    "Secret shop/db".
                                  type: string
                              required:
                              - object
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          unrestoredCount:
                            description: UnrestoredCount counts the deleted objects
                              that had come into use, and that could not be put back.
                            type: integer
                        required:
                        - runs
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    name:
                      description: Name is the notification's name in the spec.
                      type: string
                    nextDigestTime:
                      description: NextDigestTime is when the notification's next
                        digest is due.
                      format: date-time
                      type: string
                    retryTime:
                      description: RetryTime is when the controller will post again,
                        unless a run does so first.
                      format: date-time
                      type: string
                    teams:
                      description: |-
                        Teams hold the delivery status of each namespace that has a destination of its own, with perTeam. The entry without
                        a namespace is that of the Secret's own channel.
                      items:
                        description: TeamStatus is the delivery status of one namespace's
                          findings.
                        properties:
                          digest:
                            description: Digest identifies the last result that was
                              delivered there.
                            type: string
                          error:
                            description: Error says why the last attempt failed.
                            type: string
                          missed:
                            description: Missed lists the runs that changed the namespace
                              and whose message did not arrive.
                            items:
                              description: MissedRun summarises what a run changed,
                                for a channel that did not receive the run's message.
                              properties:
                                backup:
                                  description: Backup is the ID that "gleaner restore"
                                    takes to undo the run. A merged entry has none.
                                  type: string
                                objects:
                                  description: Objects names the first few of them.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                outcomes:
                                  additionalProperties:
                                    type: integer
                                  description: Outcomes counts the objects that were
                                    acted on, by outcome.
                                  type: object
                                runs:
                                  description: Runs is 1, unless the oldest runs were
                                    merged into this entry to keep the list short.
                                    Time is then that of the first.
                                  type: integer
                                time:
                                  description: Time is when the run started.
                                  format: date-time
                                  type: string
                                unrestored:
                                  description: Unrestored lists the first few of them.
                                  items:
                                    description: UnrestoredObject is a deleted object
                                      that is in use, and that a person has to restore.
                                    properties:
                                      command:
                                        description: Command restores it. It is empty
                                          if the Cleaner makes no backups.
                                        type: string
                                      object:
                                        description: Object is its kind and name,
                                          such as "Secret shop/db".
                                        type: string
                                    required:
                                    - object
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                unrestoredCount:
                                  description: UnrestoredCount counts the deleted
                                    objects that had come into use, and that could
                                    not be put back.
                                  type: integer
                              required:
                              - runs
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          namespace:
                            description: Namespace is empty for the findings that
                              go to the Secret's own channel.
                            type: string
                          to:
                            description: To is the channel, mailbox or team that the
                              Namespace names.
                            type: string
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    warning:
                      description: Warning names the Namespaces whose annotation was
                        refused. Their findings go to the Secret's own channel.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: names that start with cluster- are kept for the reports of cluster-wide
            Cleaners
          rule: '!self.metadata.name.startsWith(''cluster-'')'
    served: true
    storage: true
    subresources:
      status: {}
