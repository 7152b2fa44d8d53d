// Package openai asks a model through Chat Completions, at OpenAI or at a
// compatible server such as Ollama, llama.cpp or OpenRouter.
package openai

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/internal/modelapi"
)

type model struct {
	at   *modelapi.Endpoint
	chat sdk.ChatCompletionService
}

// New connects to nothing. An empty url is OpenAI's own. The model is a Prober.
func New(id, url, key string) (connectors.Model, error) {
	at, err := modelapi.New("openai", id, cmp.Or(url, "https://api.openai.com"), key)
	if err != nil {
		return nil, err
	}
	at.URL.Path = cmp.Or(strings.TrimSuffix(at.URL.Path, "/chat/completions"), "/v1") + "/"
	options := []option.RequestOption{option.WithBaseURL(at.URL.String()), option.WithHTTPClient(at), option.WithMaxRetries(0)}
	if at.Key != "" {
		options = append(options, option.WithHeader("Authorization", "Bearer "+at.Key))
	}
	// Unlike a client, a service reads nothing from the environment.
	return &model{at, sdk.NewChatCompletionService(options...)}, nil
}

func (m *model) Name() string { return m.at.Name() }

func (m *model) Probe(ctx context.Context) []connectors.Check { return modelapi.Probe(ctx, m) }

func (m *model) Ask(ctx context.Context, p connectors.Prompt) (connectors.Reply, error) {
	params, err := m.params(p)
	if err != nil {
		return connectors.Reply{}, err
	}
	return m.at.Ask(ctx, p, func(ctx context.Context) (connectors.Reply, error) {
		completion, err := m.chat.New(ctx, params)
		if err != nil {
			return connectors.Reply{}, err
		}
		return reply(completion)
	})
}

func (m *model) params(p connectors.Prompt) (sdk.ChatCompletionNewParams, error) {
	params := sdk.ChatCompletionNewParams{Model: m.at.ID}
	// OpenAI's newer models refuse the older name, and Ollama ignores the newer one.
	if host := m.at.URL.Hostname(); strings.HasSuffix(host, ".openai.com") || strings.HasSuffix(host, ".azure.com") {
		params.MaxCompletionTokens = sdk.Int(modelapi.MaxTokens(p))
	} else {
		params.MaxTokens = sdk.Int(modelapi.MaxTokens(p))
	}
	if p.System != "" {
		params.Messages = append(params.Messages, sdk.SystemMessage(p.System))
	}
	for _, x := range p.Exchanges {
		params.Messages = append(params.Messages, put(x)...)
		if x.Reply != nil {
			params.Messages = append(params.Messages, said(*x.Reply))
		}
	}
	for _, t := range p.Tools {
		var schema map[string]json.RawMessage
		if err := json.Unmarshal(t.Schema, &schema); err != nil {
			return params, fmt.Errorf("%w: the schema of the tool %s: %w", connectors.ErrRefused, t.Name, err)
		}
		parameters := sdk.FunctionParameters{"properties": struct{}{}} // OpenAI wants them even if there are none
		for name, value := range schema {
			parameters[name] = value
		}
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(sdk.FunctionDefinitionParam{
			Name: t.Name, Description: sdk.String(t.Description), Parameters: parameters,
		}))
	}
	return params, nil
}

func put(x connectors.Exchange) (messages []sdk.ChatCompletionMessageParamUnion) {
	for _, r := range x.Results {
		if r.Failed { // the format has no flag for it
			r.Text = "Error: " + r.Text
		}
		messages = append(messages, sdk.ToolMessage(r.Text, r.ID))
	}
	if len(x.Images) == 0 {
		if x.Text == "" {
			return messages
		}
		return append(messages, sdk.UserMessage(x.Text))
	}
	var parts []sdk.ChatCompletionContentPartUnionParam
	if x.Text != "" {
		parts = append(parts, sdk.TextContentPart(x.Text))
	}
	for _, f := range x.Images {
		url := "data:" + f.Media + ";base64," + base64.StdEncoding.EncodeToString(f.Data)
		parts = append(parts, sdk.ImageContentPart(sdk.ChatCompletionContentPartImageImageURLParam{URL: url}))
	}
	return append(messages, sdk.UserMessage(parts))
}

func said(r connectors.Reply) sdk.ChatCompletionMessageParamUnion {
	var message sdk.ChatCompletionAssistantMessageParam
	if r.Text != "" || len(r.Calls) == 0 {
		message.Content.OfString = sdk.String(r.Text)
	}
	for _, c := range r.Calls {
		message.ToolCalls = append(message.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{
			OfFunction: &sdk.ChatCompletionMessageFunctionToolCallParam{
				ID:       c.ID,
				Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: c.Name, Arguments: string(modelapi.Replayable(c.Args))},
			},
		})
	}
	return sdk.ChatCompletionMessageParamUnion{OfAssistant: &message}
}

func reply(c *sdk.ChatCompletion) (connectors.Reply, error) {
	if c == nil || len(c.Choices) == 0 {
		return connectors.Reply{}, errors.New("the answer is not a chat completion: check " + modelapi.URLSetting)
	}
	choice := c.Choices[0]
	r := connectors.Reply{Text: choice.Message.Content, Stop: connectors.Finished, Input: int(c.Usage.PromptTokens), Output: int(c.Usage.CompletionTokens)}
	for _, call := range choice.Message.ToolCalls {
		r.Calls = append(r.Calls, connectors.ToolCall{ID: call.ID, Name: call.Function.Name, Args: []byte(call.Function.Arguments)})
	}
	switch {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		r.Stop, r.Text, r.Calls = connectors.Declined, cmp.Or(choice.Message.Refusal, r.Text), nil
	case choice.FinishReason == "length":
		r.Stop = connectors.CutOff
	case choice.FinishReason == "error":
		return connectors.Reply{}, errors.New("the server failed in the middle of its reply")
	}
	return r, nil
}
