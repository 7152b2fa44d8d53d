package modeltest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/podwright/podwright/connectors"
)

// A block is a part of a message, in either format.
type block struct {
	Type, Text string
	ImageURL   struct{ URL string } `json:"image_url"`
	Source     struct {
		Media string `json:"media_type"`
		Data  []byte
	}
	ID, Name  string
	Input     json.RawMessage
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	Content   content
}

// content is a list of blocks, or a plain string.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) text() (text string) {
	for _, b := range c {
		text += b.Text
	}
	return text
}

type chatRequest struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	Messages  []struct {
		Role       string
		Content    content
		ToolCallID string `json:"tool_call_id"`
		ToolCalls  []struct {
			ID       string
			Function struct{ Name, Arguments string }
		} `json:"tool_calls"`
	}
	Tools []struct {
		Function struct {
			Name, Description string
			Parameters        json.RawMessage
		}
	}
}

func readChat(h http.Header, body []byte) (Request, error) {
	var in chatRequest
	err := json.Unmarshal(body, &in)
	r := Request{Provider: OpenAI, Model: in.Model, Key: bearer(h), Header: h, MaxTokens: in.MaxTokens}
	for _, t := range in.Tools {
		r.Tools = append(r.Tools, connectors.ToolSpec{Name: t.Function.Name, Description: t.Function.Description, Schema: t.Function.Parameters})
	}
	for _, m := range in.Messages {
		switch m.Role {
		case "system":
			r.System = m.Content.text()
		case "tool":
			text, failed := strings.CutPrefix(m.Content.text(), "Error: ")
			r.Results = append(r.Results, connectors.ToolResult{ID: m.ToolCallID, Text: text, Failed: failed})
		case "assistant":
			r.Turn++
			for _, c := range m.ToolCalls {
				r.Calls = append(r.Calls, connectors.ToolCall{ID: c.ID, Name: c.Function.Name, Args: []byte(c.Function.Arguments)})
			}
		default:
			err = cmp.Or(err, r.take(m.Role, m.Content))
		}
	}
	return r, err
}

type messagesRequest struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	System    content
	Messages  []struct {
		Role    string
		Content content
	}
	Tools []struct {
		Name, Description string
		Schema            json.RawMessage `json:"input_schema"`
	}
}

func readMessages(h http.Header, body []byte) (Request, error) {
	var in messagesRequest
	err := json.Unmarshal(body, &in)
	r := Request{Provider: Anthropic, Model: in.Model, Key: bearer(h), Header: h, MaxTokens: in.MaxTokens, System: in.System.text()}
	for _, t := range in.Tools {
		r.Tools = append(r.Tools, connectors.ToolSpec(t))
	}
	for _, m := range in.Messages {
		if m.Role == "assistant" {
			r.Turn++
		}
		err = cmp.Or(err, r.take(m.Role, m.Content))
	}
	return r, err
}

func (r *Request) take(role string, c content) error {
	for _, b := range c {
		switch b.Type {
		case "text":
			if strings.TrimSpace(b.Text) == "" && r.Provider == Anthropic {
				return errors.New("a text block is empty")
			}
			if role == "user" {
				r.Texts = append(r.Texts, b.Text)
			}
		case "image":
			r.Images = append(r.Images, connectors.File{Media: b.Source.Media, Data: b.Source.Data})
		case "image_url":
			media, encoded, _ := strings.Cut(strings.TrimPrefix(b.ImageURL.URL, "data:"), ";base64,")
			data, err := base64.StdEncoding.DecodeString(encoded)
			if err != nil {
				return err
			}
			r.Images = append(r.Images, connectors.File{Media: media, Data: data})
		case "tool_use":
			r.Calls = append(r.Calls, connectors.ToolCall{ID: b.ID, Name: b.Name, Args: b.Input})
		case "tool_result":
			r.Results = append(r.Results, connectors.ToolResult{ID: b.ToolUseID, Text: b.Content.text(), Failed: b.IsError})
		}
	}
	return nil
}

func writeChat(r Reply) object {
	message, finish := object{"role": "assistant", "content": r.Text}, "stop"
	var calls []object
	for _, c := range r.Calls {
		calls = append(calls, object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": string(c.Args)}})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	if r.Refusal {
		message["content"], message["refusal"] = nil, cmp.Or(r.Text, "I cannot help with that.")
	}
	if r.CutOff {
		finish = "length"
	}
	return object{
		"id": "chatcmpl-1", "object": "chat.completion", "model": ID,
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": r.Input, "completion_tokens": r.Output},
	}
}

func writeMessage(r Reply) object {
	blocks, stop := []object{}, "end_turn"
	if r.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": r.Text})
	}
	for _, c := range r.Calls {
		if !json.Valid(c.Args) { // this format cannot carry broken JSON
			c.Args = []byte("{}")
		}
		blocks, stop = append(blocks, object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": c.Args}), "tool_use"
	}
	if r.Refusal {
		stop = "refusal"
	}
	if r.CutOff {
		stop = "max_tokens"
	}
	return object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": ID, "content": blocks, "stop_reason": stop,
		"usage": object{"input_tokens": r.Input, "output_tokens": r.Output},
	}
}

func bearer(h http.Header) string { return strings.TrimPrefix(h.Get("Authorization"), "Bearer ") }
