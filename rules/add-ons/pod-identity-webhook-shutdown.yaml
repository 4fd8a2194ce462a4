id: pod-identity-webhook-shutdown
summary: This pod identity webhook drops requests when it stops, and pods start without AWS credentials
severity: warning
target: container
fragments: true
data:
  fixed: "0.6.9"
when: >-
  imageText(container).matches('(^|/)(amazon-eks-|eks/)pod-identity-webhook([:@][^/]*)?$')
  && tagVersion(container).below(fixed)
at: container.image
objectsTo: _imageWithoutTag(container)
message: >-
  pod-identity-webhook {{ tagVersion(container) }} drops the requests in flight when it stops, so those pods are created
  without their AWS credentials (fixed in {{ fixed }})
help: update to {{ fixed }} or later, unless your vendor has backported the fix

note:
  title: In-flight webhook requests are cut on pod shutdown
  fieldNotes:
    - heading: In-Flight Requests to Webhook Terminated Abruptly on Pod Shutdown
      date: 2025-07-11
  url: https://github.com/aws/amazon-eks-pod-identity-webhook/pull/272
  what: >-
    A pod that is created just as a replica of the webhook shuts down gets no AWS credentials. It starts as usual, and
    fails later, when it calls AWS.
  why: >-
    After SIGTERM the webhook waits for its metrics server only, and exits with admission requests unanswered. Its
    configuration comes with `failurePolicy: Ignore`, so the API server admits those pods unchanged.
  versions: >-
    amazon-eks-pod-identity-webhook below 0.6.9. It is unconfirmed when the bug came in, so all older versions are
    reported. A scan finds only a copy that you run yourself; the one that AWS runs for EKS is not visible.
  fix: Update the webhook to 0.6.9 or later.
  sources:
    - https://github.com/aws/amazon-eks-pod-identity-webhook/pull/272

examples:
  - name: the last affected release
    container: |
      image: amazon/amazon-eks-pod-identity-webhook:v0.6.8  # <- warning: 0.6.8 drops the requests in flight
  - name: the fixed release
    container: |
      image: amazon/amazon-eks-pod-identity-webhook:v0.6.9
  - name: its other name, and the agent
    podSpec: |
      containers:
        - {name: webhook, image: "example.com/eks/pod-identity-webhook:v0.5.0"}  # <- warning: fixed in 0.6.9
        - {name: agent, image: "example.com/eks/eks-pod-identity-agent:v0.1.21"}
