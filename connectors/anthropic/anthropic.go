// Package anthropic asks a model through Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/internal/modelapi"
)

// nothing stands for an empty text, which the API turns down.
const nothing = "(empty)"

type model struct {
	at       *modelapi.Endpoint
	messages sdk.MessageService
}

// New connects to nothing. An empty url is Anthropic's own. The model is a Prober.
func New(id, url, key string) (connectors.Model, error) {
	at, err := modelapi.New("anthropic", id, cmp.Or(url, "https://api.anthropic.com"), key)
	if err != nil {
		return nil, err
	}
	at.URL.Path = strings.TrimSuffix(strings.TrimSuffix(at.URL.Path, "/messages"), "/v1") + "/"
	options := []option.RequestOption{
		option.WithBaseURL(at.URL.String()), option.WithHTTPClient(at), option.WithMaxRetries(0),
		option.WithRequestTimeout(modelapi.Patience), option.WithoutOpenTelemetry(),
	}
	if at.Key != "" {
		options = append(options, option.WithAPIKey(at.Key))
	}
	// Unlike a client, a service reads nothing from the environment.
	return &model{at, sdk.NewMessageService(options...)}, nil
}

func (m *model) Name() string { return m.at.Name() }

func (m *model) Probe(ctx context.Context) []connectors.Check { return modelapi.Probe(ctx, m) }

func (m *model) Ask(ctx context.Context, p connectors.Prompt) (connectors.Reply, error) {
	return m.at.Ask(ctx, p, func(ctx context.Context) (connectors.Reply, error) {
		message, err := m.messages.New(ctx, m.params(p))
		if err != nil {
			return connectors.Reply{}, err
		}
		return reply(message)
	})
}

func (m *model) params(p connectors.Prompt) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: m.at.ID, MaxTokens: modelapi.MaxTokens(p)}
	if p.System != "" {
		params.System = []sdk.TextBlockParam{{Text: p.System}}
	}
	for _, x := range p.Exchanges {
		params.Messages = append(params.Messages, put(x))
		if x.Reply != nil {
			params.Messages = append(params.Messages, said(*x.Reply))
		}
	}
	for _, t := range p.Tools {
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name: t.Name, Description: sdk.String(t.Description), InputSchema: param.Override[sdk.ToolInputSchemaParam](t.Schema),
		}})
	}
	return params
}

func put(x connectors.Exchange) sdk.MessageParam {
	var blocks []sdk.ContentBlockParamUnion
	for _, r := range x.Results {
		blocks = append(blocks, sdk.NewToolResultBlock(r.ID, orNothing(r.Text), r.Failed))
	}
	for _, f := range x.Images {
		blocks = append(blocks, sdk.NewImageBlockBase64(f.Media, base64.StdEncoding.EncodeToString(f.Data)))
	}
	if strings.TrimSpace(x.Text) != "" || len(blocks) == 0 {
		blocks = append(blocks, sdk.NewTextBlock(orNothing(x.Text)))
	}
	return sdk.NewUserMessage(blocks...)
}

func said(r connectors.Reply) sdk.MessageParam {
	var blocks []sdk.ContentBlockParamUnion
	if strings.TrimSpace(r.Text) != "" || len(r.Calls) == 0 {
		blocks = append(blocks, sdk.NewTextBlock(orNothing(r.Text)))
	}
	for _, c := range r.Calls {
		blocks = append(blocks, sdk.NewToolUseBlock(c.ID, modelapi.Replayable(c.Args), c.Name))
	}
	return sdk.NewAssistantMessage(blocks...)
}

func orNothing(text string) string {
	if strings.TrimSpace(text) == "" {
		return nothing
	}
	return text
}

func reply(m *sdk.Message) (connectors.Reply, error) {
	if m == nil || m.StopReason == "" {
		return connectors.Reply{}, errors.New("the answer is not a message: check " + modelapi.URLSetting)
	}
	use := m.Usage
	r := connectors.Reply{
		Input:  int(use.InputTokens + use.CacheReadInputTokens + use.CacheCreationInputTokens),
		Output: int(use.OutputTokens),
	}
	for _, block := range m.Content {
		switch block.Type {
		case "text":
			r.Text += block.Text
		case "tool_use":
			r.Calls = append(r.Calls, connectors.ToolCall{ID: block.ID, Name: block.Name, Args: block.Input})
		}
	}
	switch m.StopReason {
	case sdk.StopReasonEndTurn, sdk.StopReasonToolUse, sdk.StopReasonStopSequence:
		r.Stop = connectors.Finished
	case sdk.StopReasonRefusal:
		r.Stop, r.Calls = connectors.Declined, nil
	default:
		r.Stop = connectors.CutOff
	}
	return r, nil
}
