FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# What --version says: docker build --build-arg VERSION=v1.2.3
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -X main.releaseVersion=$VERSION" -o /out/podwright ./cmd/podwright && mkdir -m 700 /out/pod

# This base has CA certificates, /tmp and a user who is not root, and no shell.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/podwright /usr/local/bin/podwright
COPY --from=build --chown=65532:65532 /out/pod /pod
USER 65532:65532
WORKDIR /pod
VOLUME /pod
ENV PODWRIGHT_LOG_FORMAT=json
EXPOSE 8787
ENTRYPOINT ["/usr/local/bin/podwright"]
# An address off loopback needs PODWRIGHT_PUBLIC_URL to be https.
CMD ["run", "--listen", "0.0.0.0:8787"]
