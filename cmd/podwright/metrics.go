package main

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
)

// scrapeWithin is under Prometheus's default timeout, so that a store that is away still shows.
const scrapeWithin = 8 * time.Second

// measure makes m count what it does, and returns the routes that show it. It
// is called before m runs.
func measure(f *folder, m *mesh.Mesh, catalog *desk.Catalog) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), podGauges{f, m, catalog})
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m.Observer = workCounters{
		steps: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "podwright_step_duration_seconds", Help: "Steps that this daemon took.", Buckets: prometheus.ExponentialBuckets(0.005, 4, 9),
		}, []string{"member"}),
		deliveries: counter("podwright_deliveries_total", "This daemon's tries at a delivery.", "system", "outcome"),
	}
	if m.Model != nil {
		m.Model = countedModel{
			Model:  m.Model,
			calls:  counter("podwright_model_calls_total", "This daemon's calls to the model.", "outcome"),
			tokens: counter("podwright_model_tokens_total", "Tokens that those calls used.", "direction"),
		}
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	return routes
}

type workCounters struct {
	steps      *prometheus.HistogramVec
	deliveries *prometheus.CounterVec
}

func (c workCounters) Stepped(member string, took time.Duration) {
	c.steps.WithLabelValues(member).Observe(took.Seconds())
}

func (c workCounters) Attempted(system string, outcome cases.DeliveryStatus) {
	c.deliveries.WithLabelValues(system, string(outcome)).Inc()
}

type countedModel struct {
	connectors.Model
	calls, tokens *prometheus.CounterVec
}

func (c countedModel) Ask(ctx context.Context, p connectors.Prompt) (connectors.Reply, error) {
	reply, err := c.Model.Ask(ctx, p)
	outcome := "answered"
	if err != nil {
		outcome = "failed"
	}
	c.calls.WithLabelValues(outcome).Inc()
	c.tokens.WithLabelValues("input").Add(float64(max(0, reply.Input)))
	c.tokens.WithLabelValues("output").Add(float64(max(0, reply.Output)))
	return reply, err
}

// podGauges reads the store at each scrape, so every daemon of a pod shows the same.
type podGauges struct {
	folder  *folder
	mesh    *mesh.Mesh
	catalog *desk.Catalog
}

// Describe names nothing, because which gauges there are depends on the store's answer.
func (podGauges) Describe(chan<- *prometheus.Desc) {}

func (p podGauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeWithin)
	defer cancel()
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("podwright_"+name, help, nil, labels), prometheus.GaugeValue, value)
	}
	g, err := p.folder.glance(ctx, p.catalog)
	gauge("store_up", "Whether the store could be read.", oneIf(err == nil), nil)
	if err != nil {
		return
	}
	for status, n := range g.Cases {
		gauge("cases", "Cases by status.", float64(n), prometheus.Labels{"status": string(status)})
	}
	var waited time.Duration
	if g.Oldest != nil {
		waited = time.Since(g.Oldest.Since)
	}
	gauge("oldest_wait_seconds", "The age of the oldest wait or hold.", waited.Seconds(), nil)
	gauge("stuck_cases", "Cases with a stuck delivery.", float64(len(g.Stuck)), nil)
	gauge("paused", "Whether the pod is paused.", oneIf(g.Paused), nil)
	gauge("ledger_unsealed_entries", "Entries that no checkpoint covers yet.", float64(g.Ledger.Unsealed), nil)
	gauge("ledger_checkpoint_size", "Entries that the last checkpoint covers.", float64(g.Ledger.Size), nil)
	for _, part := range health(ctx, p.folder, p.mesh) {
		wired, down := p.mesh.Down(part.Name)
		gauge("connector_up", "Whether a system is wired, and has not lost its connection.", oneIf(wired && !down), prometheus.Labels{"system": part.Name})
	}
}

func oneIf(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
