package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/anthropic"
	"github.com/podwright/podwright/connectors/openai"
)

const (
	modelName       = "model"
	modelSetting    = "PODWRIGHT_MODEL"
	modelURLSetting = "PODWRIGHT_MODEL_URL"
	modelKeySetting = "PODWRIGHT_MODEL_KEY"
	withoutModel    = "the built-in reader works alone, and people are asked for the rest"
)

// openModel opens the model that spec names, or else the settings' own. It gives
// nil if there is none, and touches no network.
func (a *app) openModel(spec string, s settings) (connectors.Model, error) {
	return modelOf(spec, a.connectorSettings(s))
}

func modelOf(spec string, s connectors.Settings) (connectors.Model, error) {
	own := strings.TrimSpace(s.Get(modelSetting))
	url, key := strings.TrimSpace(s.Get(modelURLSetting)), s.Get(modelKeySetting)
	if spec = cmp.Or(strings.TrimSpace(spec), own); spec == "" {
		return nil, nil
	}
	provider, id := splitModel(spec)
	open, known := map[string]func(id, url, key string) (connectors.Model, error){"openai": openai.New, "anthropic": anthropic.New}[provider]
	switch keyOf, _ := splitModel(own); {
	case !known || id == "":
		return nil, fmt.Errorf("the model %q is not openai/ID or anthropic/ID; Ollama and other compatible servers are openai/ID with %s", spec, modelURLSetting)
	case own == "" && key != "":
		return nil, fmt.Errorf("nothing says whose key %s is, so it is not sent: set %s", modelKeySetting, modelSetting)
	case own != "" && keyOf != provider:
		return nil, fmt.Errorf("the address and key are for %s, and are not used for %s: set %s, %s and %s together",
			keyOf, provider, modelSetting, modelURLSetting, modelKeySetting)
	}
	return open(id, url, key)
}

func splitModel(spec string) (provider, id string) {
	provider, id, _ = strings.Cut(spec, "/")
	return strings.ToLower(provider), id
}

func (a *app) probeModel(ctx context.Context, s connectors.Settings) (rows []row) {
	model, err := modelOf("", s)
	if err != nil {
		return []row{a.unopened(modelName, err)}
	}
	prober, ok := model.(connectors.Prober)
	if !ok {
		return []row{{modelName, notWired, withoutModel, a.command("connect " + modelName)}}
	}
	for _, check := range prober.Probe(ctx) {
		rows = append(rows, checkRow(modelName, check))
	}
	return rows
}
