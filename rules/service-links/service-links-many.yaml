id: service-links-many
summary: Hundreds of Services make the containers' environment too large
severity: warning
target: podSpec
let:
  linked: size(inNamespace('Service').filter(service, isLinkedService(service)))
when: linksOn && linked >= 300
at: podSpec.enableServiceLinks
message: >-
  {{ linked }} Services put thousands of variables into each container, which can slow its start or stop it with
  "argument list too long"
label: service links are on
help: "{{ linksOffAdvice }}"
fix:
  - when: size(linkVariablesRead) > 0
    refuse: the pod reads {{ linkVariablesRead }}, which a service link sets
  - set: podSpec.enableServiceLinks
    value: "false"
    risk: a program that reads a link variable, such as DB_SERVICE_HOST, no longer finds it

note:
  title: Environment variables added for every Service
  credit: Tsubasa Nagasawa, 2025-01-17
  url: https://github.com/kubernetes/kubernetes/issues/92615
  what: >-
    As a namespace gains Services, its containers start slowly and then fail with "argument list too long". In public
    reports, an nginx entry script broke at about 375 Services, pods were slow to start at 1,000, and at about 2,000 no
    container started. These figures are not from the field note.
  why: >-
    Each Service with a cluster IP adds at least seven variables to every container of its namespace, and a process can
    be handed only so much environment. The rule fires from 300 such Services. Headless and ExternalName Services add
    nothing and are not counted.
  versions: All.
  fix: Set enableServiceLinks to false, and reach Services by their DNS names.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/92615
    - https://github.com/kubernetes/kubernetes/issues/84539
    - https://github.com/DependencyTrack/helm-charts/pull/240
    - https://github.com/kubevirt/containerized-data-importer/issues/4059

examples:
  - name: 300 Services in the namespace
    server: skip
    podSpec: |
      enableServiceLinks: true  # <- warning: 300 Services
    manifest: &services |
      apiVersion: v1
      kind: ServiceList
      items: [
        {metadata: {name: s1}}, {metadata: {name: s2}}, {metadata: {name: s3}}, {metadata: {name: s4}},
        {metadata: {name: s5}}, {metadata: {name: s6}}, {metadata: {name: s7}}, {metadata: {name: s8}},
        {metadata: {name: s9}}, {metadata: {name: s10}}, {metadata: {name: s11}}, {metadata: {name: s12}},
        {metadata: {name: s13}}, {metadata: {name: s14}}, {metadata: {name: s15}}, {metadata: {name: s16}},
        {metadata: {name: s17}}, {metadata: {name: s18}}, {metadata: {name: s19}}, {metadata: {name: s20}},
        {metadata: {name: s21}}, {metadata: {name: s22}}, {metadata: {name: s23}}, {metadata: {name: s24}},
        {metadata: {name: s25}}, {metadata: {name: s26}}, {metadata: {name: s27}}, {metadata: {name: s28}},
        {metadata: {name: s29}}, {metadata: {name: s30}}, {metadata: {name: s31}}, {metadata: {name: s32}},
        {metadata: {name: s33}}, {metadata: {name: s34}}, {metadata: {name: s35}}, {metadata: {name: s36}},
        {metadata: {name: s37}}, {metadata: {name: s38}}, {metadata: {name: s39}}, {metadata: {name: s40}},
        {metadata: {name: s41}}, {metadata: {name: s42}}, {metadata: {name: s43}}, {metadata: {name: s44}},
        {metadata: {name: s45}}, {metadata: {name: s46}}, {metadata: {name: s47}}, {metadata: {name: s48}},
        {metadata: {name: s49}}, {metadata: {name: s50}}, {metadata: {name: s51}}, {metadata: {name: s52}},
        {metadata: {name: s53}}, {metadata: {name: s54}}, {metadata: {name: s55}}, {metadata: {name: s56}},
        {metadata: {name: s57}}, {metadata: {name: s58}}, {metadata: {name: s59}}, {metadata: {name: s60}},
        {metadata: {name: s61}}, {metadata: {name: s62}}, {metadata: {name: s63}}, {metadata: {name: s64}},
        {metadata: {name: s65}}, {metadata: {name: s66}}, {metadata: {name: s67}}, {metadata: {name: s68}},
        {metadata: {name: s69}}, {metadata: {name: s70}}, {metadata: {name: s71}}, {metadata: {name: s72}},
        {metadata: {name: s73}}, {metadata: {name: s74}}, {metadata: {name: s75}}, {metadata: {name: s76}},
        {metadata: {name: s77}}, {metadata: {name: s78}}, {metadata: {name: s79}}, {metadata: {name: s80}},
        {metadata: {name: s81}}, {metadata: {name: s82}}, {metadata: {name: s83}}, {metadata: {name: s84}},
        {metadata: {name: s85}}, {metadata: {name: s86}}, {metadata: {name: s87}}, {metadata: {name: s88}},
        {metadata: {name: s89}}, {metadata: {name: s90}}, {metadata: {name: s91}}, {metadata: {name: s92}},
        {metadata: {name: s93}}, {metadata: {name: s94}}, {metadata: {name: s95}}, {metadata: {name: s96}},
        {metadata: {name: s97}}, {metadata: {name: s98}}, {metadata: {name: s99}}, {metadata: {name: s100}},
        {metadata: {name: s101}}, {metadata: {name: s102}}, {metadata: {name: s103}}, {metadata: {name: s104}},
        {metadata: {name: s105}}, {metadata: {name: s106}}, {metadata: {name: s107}}, {metadata: {name: s108}},
        {metadata: {name: s109}}, {metadata: {name: s110}}, {metadata: {name: s111}}, {metadata: {name: s112}},
        {metadata: {name: s113}}, {metadata: {name: s114}}, {metadata: {name: s115}}, {metadata: {name: s116}},
        {metadata: {name: s117}}, {metadata: {name: s118}}, {metadata: {name: s119}}, {metadata: {name: s120}},
        {metadata: {name: s121}}, {metadata: {name: s122}}, {metadata: {name: s123}}, {metadata: {name: s124}},
        {metadata: {name: s125}}, {metadata: {name: s126}}, {metadata: {name: s127}}, {metadata: {name: s128}},
        {metadata: {name: s129}}, {metadata: {name: s130}}, {metadata: {name: s131}}, {metadata: {name: s132}},
        {metadata: {name: s133}}, {metadata: {name: s134}}, {metadata: {name: s135}}, {metadata: {name: s136}},
        {metadata: {name: s137}}, {metadata: {name: s138}}, {metadata: {name: s139}}, {metadata: {name: s140}},
        {metadata: {name: s141}}, {metadata: {name: s142}}, {metadata: {name: s143}}, {metadata: {name: s144}},
        {metadata: {name: s145}}, {metadata: {name: s146}}, {metadata: {name: s147}}, {metadata: {name: s148}},
        {metadata: {name: s149}}, {metadata: {name: s150}}, {metadata: {name: s151}}, {metadata: {name: s152}},
        {metadata: {name: s153}}, {metadata: {name: s154}}, {metadata: {name: s155}}, {metadata: {name: s156}},
        {metadata: {name: s157}}, {metadata: {name: s158}}, {metadata: {name: s159}}, {metadata: {name: s160}},
        {metadata: {name: s161}}, {metadata: {name: s162}}, {metadata: {name: s163}}, {metadata: {name: s164}},
        {metadata: {name: s165}}, {metadata: {name: s166}}, {metadata: {name: s167}}, {metadata: {name: s168}},
        {metadata: {name: s169}}, {metadata: {name: s170}}, {metadata: {name: s171}}, {metadata: {name: s172}},
        {metadata: {name: s173}}, {metadata: {name: s174}}, {metadata: {name: s175}}, {metadata: {name: s176}},
        {metadata: {name: s177}}, {metadata: {name: s178}}, {metadata: {name: s179}}, {metadata: {name: s180}},
        {metadata: {name: s181}}, {metadata: {name: s182}}, {metadata: {name: s183}}, {metadata: {name: s184}},
        {metadata: {name: s185}}, {metadata: {name: s186}}, {metadata: {name: s187}}, {metadata: {name: s188}},
        {metadata: {name: s189}}, {metadata: {name: s190}}, {metadata: {name: s191}}, {metadata: {name: s192}},
        {metadata: {name: s193}}, {metadata: {name: s194}}, {metadata: {name: s195}}, {metadata: {name: s196}},
        {metadata: {name: s197}}, {metadata: {name: s198}}, {metadata: {name: s199}}, {metadata: {name: s200}},
        {metadata: {name: s201}}, {metadata: {name: s202}}, {metadata: {name: s203}}, {metadata: {name: s204}},
        {metadata: {name: s205}}, {metadata: {name: s206}}, {metadata: {name: s207}}, {metadata: {name: s208}},
        {metadata: {name: s209}}, {metadata: {name: s210}}, {metadata: {name: s211}}, {metadata: {name: s212}},
        {metadata: {name: s213}}, {metadata: {name: s214}}, {metadata: {name: s215}}, {metadata: {name: s216}},
        {metadata: {name: s217}}, {metadata: {name: s218}}, {metadata: {name: s219}}, {metadata: {name: s220}},
        {metadata: {name: s221}}, {metadata: {name: s222}}, {metadata: {name: s223}}, {metadata: {name: s224}},
        {metadata: {name: s225}}, {metadata: {name: s226}}, {metadata: {name: s227}}, {metadata: {name: s228}},
        {metadata: {name: s229}}, {metadata: {name: s230}}, {metadata: {name: s231}}, {metadata: {name: s232}},
        {metadata: {name: s233}}, {metadata: {name: s234}}, {metadata: {name: s235}}, {metadata: {name: s236}},
        {metadata: {name: s237}}, {metadata: {name: s238}}, {metadata: {name: s239}}, {metadata: {name: s240}},
        {metadata: {name: s241}}, {metadata: {name: s242}}, {metadata: {name: s243}}, {metadata: {name: s244}},
        {metadata: {name: s245}}, {metadata: {name: s246}}, {metadata: {name: s247}}, {metadata: {name: s248}},
        {metadata: {name: s249}}, {metadata: {name: s250}}, {metadata: {name: s251}}, {metadata: {name: s252}},
        {metadata: {name: s253}}, {metadata: {name: s254}}, {metadata: {name: s255}}, {metadata: {name: s256}},
        {metadata: {name: s257}}, {metadata: {name: s258}}, {metadata: {name: s259}}, {metadata: {name: s260}},
        {metadata: {name: s261}}, {metadata: {name: s262}}, {metadata: {name: s263}}, {metadata: {name: s264}},
        {metadata: {name: s265}}, {metadata: {name: s266}}, {metadata: {name: s267}}, {metadata: {name: s268}},
        {metadata: {name: s269}}, {metadata: {name: s270}}, {metadata: {name: s271}}, {metadata: {name: s272}},
        {metadata: {name: s273}}, {metadata: {name: s274}}, {metadata: {name: s275}}, {metadata: {name: s276}},
        {metadata: {name: s277}}, {metadata: {name: s278}}, {metadata: {name: s279}}, {metadata: {name: s280}},
        {metadata: {name: s281}}, {metadata: {name: s282}}, {metadata: {name: s283}}, {metadata: {name: s284}},
        {metadata: {name: s285}}, {metadata: {name: s286}}, {metadata: {name: s287}}, {metadata: {name: s288}},
        {metadata: {name: s289}}, {metadata: {name: s290}}, {metadata: {name: s291}}, {metadata: {name: s292}},
        {metadata: {name: s293}}, {metadata: {name: s294}}, {metadata: {name: s295}}, {metadata: {name: s296}},
        {metadata: {name: s297}}, {metadata: {name: s298}}, {metadata: {name: s299}}, {metadata: {name: s300}},
        ]
  - name: links are off
    server: skip
    podSpec: |
      enableServiceLinks: false
    manifest: *services
