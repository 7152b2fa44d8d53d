package teams

import (
	"encoding/json"
	"strings"

	"github.com/podwright/podwright/pods/cases"
)

// longestText keeps a card well under the 28 KB that Teams takes.
const longestText = 1000

type envelope struct {
	Type        string       `json:"type"`
	Attachments []attachment `json:"attachments"`
}

type attachment struct {
	ContentType string `json:"contentType"`
	Content     card   `json:"content"`
}

type card struct {
	Schema  string   `json:"$schema"`
	Type    string   `json:"type"`
	Version string   `json:"version"`
	Body    []block  `json:"body"`
	Actions []action `json:"actions,omitempty"`
}

type block struct {
	Type    string `json:"type"`
	Inlines []run  `json:"inlines"`
}

type run struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	Weight string `json:"weight"`
}

type action struct {
	Type  string `json:"type"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

// encode uses only the subject, the lead and the link.
func encode(l cases.Letter) ([]byte, error) {
	c := card{
		Schema: "http://adaptivecards.io/schemas/adaptive-card.json", Type: "AdaptiveCard", Version: "1.4",
		Body: []block{plain(l.Subject, "Bolder"), plain(l.Lead, "Default")},
	}
	if l.Link == "" {
		c.Body = append(c.Body, plain("Open the pod's console to see it.", "Default"))
	} else {
		c.Actions = []action{{"Action.OpenUrl", "Open in the console", l.Link}}
	}
	return json.Marshal(envelope{"message", []attachment{{"application/vnd.microsoft.card.adaptive", c}}})
}

// plain is a RichTextBlock, which unlike a TextBlock reads no Markdown. That
// leaves <at> mentions and {{DATE()}} functions to disarm.
func plain(text, weight string) block {
	if letters := []rune(text); len(letters) > longestText {
		text = string(letters[:longestText]) + "…"
	}
	text = strings.NewReplacer("<", "‹", ">", "›", "{", "｛", "}", "｝").Replace(text)
	return block{"RichTextBlock", []run{{"TextRun", text, weight}}}
}
