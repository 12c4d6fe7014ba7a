FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
# The build sees no repository, from which Go would take the version.
ARG VERSION
RUN packaging/extras /out \
    && CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o /out/terrace \
       -ldflags="-s -w -X github.com/terrace/terrace/internal/cli.version=$VERSION" ./cmd/terrace \
    && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/terrace /usr/bin/terrace
COPY --from=build /src/LICENSE /out/THIRD-PARTY-LICENSES /usr/share/doc/terrace/
# A new volume takes this folder's owner. Numbers let Kubernetes see that it is not root.
COPY --from=build --chown=65532:65532 /out/data /var/lib/terrace
USER 65532:65532
VOLUME /var/lib/terrace

# These addresses are beyond loopback, so the server refuses to start until it
# is given a certificate or TERRACE_ALLOW_PLAINTEXT=true.
ENV TERRACE_DATA=/var/lib/terrace TERRACE_PG=0.0.0.0:5433 TERRACE_HTTP=0.0.0.0:8099
EXPOSE 5433 8099
ENTRYPOINT ["/usr/bin/terrace"]
CMD ["serve"]
