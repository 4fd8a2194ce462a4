{{ if .Values.strict }}{{ fail (printf "the licence %s has expired" .Values.licence) }}{{ end }}
apiVersion: v1
kind: Secret
metadata: {name: web}
data:
  licence: {{ .Values.licence | b64enc }}
  url: {{ printf "postgres://app:%s@db/shop" .Values.password | b64enc }}
