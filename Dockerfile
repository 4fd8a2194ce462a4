# The image for the CronJob in deploy/. It holds no helm or kustomize.
FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --bin kubectl-pitfalls --root /out

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /out/bin/kubectl-pitfalls /usr/local/bin/
# By number, or runAsNonRoot cannot be verified.
USER 65532:65532
ENTRYPOINT ["kubectl-pitfalls"]
CMD ["--help"]
