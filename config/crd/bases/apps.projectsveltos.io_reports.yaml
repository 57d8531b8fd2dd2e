---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: reports.apps.projectsveltos.io
spec:
  group: apps.projectsveltos.io
  names:
    kind: Report
    listKind: ReportList
    plural: reports
    singular: report
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.action
      name: Action
      type: string
    - jsonPath: .spec.findings
      name: Findings
      type: integer
    - jsonPath: .spec.new
      name: New
      type: integer
    - jsonPath: .spec.complete
      name: Complete
      type: boolean
    - jsonPath: .spec.scanTime
      name: Last Scan
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Report holds the result of a Cleaner's last run. A result that is too large for one object continues in further
          Reports, called parts.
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
            description: Spec is the result.
            properties:
              action:
                description: Action is the action that the run took.
                enum:
                - Scan
                - Delete
                - Transform
                type: string
              backup:
                description: Backup is the ID that "gleaner restore" takes to undo
                  this run.
                type: string
              complete:
                description: Complete is false when something could not be read or
                  evaluated. Such a run acts on nothing.
                type: boolean
              errors:
                description: Errors say why the run is incomplete, or why its action
                  failed.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              findings:
                description: Findings counts the findings of all parts. In a numbered
                  part it counts that part's own.
                type: integer
              history:
                description: History sums up recent runs, oldest first.
                items:
                  description: RunSummary is one run in a Report's history.
                  properties:
                    complete:
                      description: Complete is false when something could not be read
                        or evaluated.
                      type: boolean
                    findings:
                      description: Findings counts its findings.
                      type: integer
                    time:
                      description: Time is when the run started.
                      format: date-time
                      type: string
                  required:
                  - complete
                  - findings
                  - time
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              new:
                description: New counts the findings that the run before did not have.
                type: integer
              notes:
                description: Notes come from scripts and from the engine.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              parts:
                description: |-
                  Parts name the Reports that hold the rest of the findings, in order. A part is never modified. A part that is not
                  listed here belongs to another run.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              resolved:
                description: Resolved counts the findings of the run before that are
                  gone.
                type: integer
              resourceInfo:
                description: ResourceInfo lists the findings, sorted.
                items:
                  description: ResourceInfo is one finding.
                  properties:
                    actAt:
                      description: ActAt is when actAfter and minAge have both passed,
                        or when the quarantine ends. The first run from then on acts,
                        unless another guard holds the object back.
                      format: date-time
                      type: string
                    apiVersion:
                      description: APIVersion is the object's group and version.
                      type: string
                    app:
                      description: App names the application that the object belongs
                        to.
                      type: string
                    backlog:
                      description: |-
                        Backlog means that a run with the action Scan reported the finding, or that an earlier run counted it and stayed
                        within blastRadiusLimit. With maxPerRun, that limit does not count the backlog.
                      type: boolean
                    confidence:
                      description: Confidence is high or low. Only high findings are
                        acted on.
                      enum:
                      - high
                      - low
                      type: string
                    created:
                      description: Created is the object's creationTimestamp.
                      format: date-time
                      type: string
                    firstSeen:
                      description: FirstSeen is the first of the runs in a row that
                        found the object.
                      format: date-time
                      type: string
                    fullResource:
                      description: FullResource is the object before the action, as
                        JSON, when the Cleaner sets rollback. Never a Secret.
                      format: byte
                      type: string
                    guard:
                      description: Guard is the name of the guard that holds the object
                        back, if one does.
                      type: string
                    impact:
                      description: Impact is what removing the object would free,
                        and why leaving it is a risk.
                      properties:
                        cpuCores:
                          description: CPUCores is the CPU that the object's Pods
                            request.
                          type: number
                        loadBalancers:
                          description: LoadBalancers is 1 for a Service of that type.
                          format: int64
                          type: integer
                        memoryBytes:
                          description: MemoryBytes is the memory that the object's
                            Pods request.
                          format: int64
                          type: integer
                        monthlyCost:
                          description: MonthlyCost is worked out from the controller's
                            --prices, and is absent without them.
                          type: number
                        partOf:
                          description: |-
                            PartOf names the objects whose own numbers include these, each as KIND/NAMESPACE/NAME, with commas between them.
                            When you add up findings, leave this one out if one of those objects is in the total.
                          type: string
                        risk:
                          description: Risk is the harm that the object can do while
                            it stays.
                          type: string
                        storageBytes:
                          description: StorageBytes is the size of a claim or volume,
                            or of the claims that go with a StatefulSet.
                          format: int64
                          type: integer
                      type: object
                    kind:
                      description: Kind is the object's kind.
                      type: string
                    lastUsed:
                      description: LastUsed is the object's latest use that an audit
                        log or its own status shows.
                      format: date-time
                      type: string
                    message:
                      description: Message gives the evidence.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    namespace:
                      description: Namespace is empty for a cluster-scoped object.
                      type: string
                    occurrences:
                      description: Occurrences counts the complete runs in a row that
                        found it with high confidence, up to the Cleaner's occurrenceThreshold.
                      type: integer
                    outcome:
                      description: Outcome is reported, pending, blocked, changed,
                        quarantined, terminating, deleted, restored, gone, uncertain,
                        transformed or failed.
                      type: string
                    outcomeDetail:
                      description: OutcomeDetail names the guard that holds the object
                        back, or the failure.
                      type: string
                    overLimit:
                      description: |-
                        OverLimit means that the finding was among those that exceeded blastRadiusLimit. A later run with the action Scan
                        does not add it to the backlog.
                      type: boolean
                    reason:
                      description: Reason is a stable word for the rule that matched.
                      type: string
                    resource:
                      description: Resource names the object, as a string that holds
                        JSON. With --report-resource-format=object it is an object.
                      x-kubernetes-preserve-unknown-fields: true
                    team:
                      description: Team is the value of the team label on the object,
                        or else on its namespace.
                      type: string
                    uid:
                      description: UID distinguishes the object from a later one of
                        the same name.
                      type: string
                    waitingSince:
                      description: 'WaitingSince is when the wait of actAfter began:
                        the first of the complete runs in a row that would have acted
                        on the finding.'
                      format: date-time
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              run:
                description: Run identifies the run that wrote the Report.
                type: string
              scanTime:
                description: ScanTime is when the run started.
                format: date-time
                type: string
              selection:
                description: |-
                  Selection is a digest of the selectors, scripts and params of the run. When it changes, earlier findings no
                  longer count as backlog for maxPerRun.
                type: string
              skippedKinds:
                description: SkippedKinds are the kinds and groups that skipKinds
                  left out.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
            required:
            - action
            - resourceInfo
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
