package agents

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const (
	maxRepairs  = 2
	replyTokens = 8192
	// Tokens are not known until a call is made, so they are reckoned high.
	bytesAToken   = 3
	tokensAnImage = 2000
)

const errBlind = halt("the model cannot see images")

// A talk is one conversation with the model, within the turn's caps.
type talk struct {
	turn   Turn
	report *Report
	kit    *kit
	form   form
	prompt connectors.Prompt
	// object says what is wrong with an answer that fits the form. It is asked
	// to be repaired, and stands if it cannot be.
	object func(answer) []string

	spent time.Duration // on the model and on tools
}

func (t Turn) newTalk(m pods.Member, th *Thought, k *kit, f form, opening connectors.Exchange) *talk {
	return &talk{turn: t, report: &th.Report, kit: k, form: f, prompt: connectors.Prompt{
		System: t.systemPrompt(m, f), Tools: k.specs(), Exchanges: []connectors.Exchange{opening},
	}}
}

func (k *talk) run(ctx context.Context) (answer, error) {
	defer func() { k.report.Called = k.kit.log }()
	for repairs := 0; ; {
		reply, err := k.ask(ctx)
		if err != nil {
			return answer{}, err
		}
		k.prompt.Exchanges[len(k.prompt.Exchanges)-1].Reply = &reply
		var next connectors.Exchange
		if len(reply.Calls) > 0 {
			next.Results, err = k.use(ctx, reply.Calls)
			if err != nil {
				return answer{}, err
			}
			k.prompt.Exchanges = append(k.prompt.Exchanges, next)
			continue
		}
		a, problems := k.form.parse(reply.Text)
		fits := len(problems) == 0
		if fits && k.object != nil {
			problems = k.object(a)
		}
		wrong := clip(strings.Join(problems, "; "), 600)
		switch {
		case len(problems) == 0 || fits && repairs == maxRepairs:
			k.report.Findings = append(k.report.Findings, a.ignored...)
			k.report.stage("work", "the model answered (calls: %d, repairs: %d)", k.report.Use.Calls, repairs)
			return a, nil
		case repairs == maxRepairs:
			return a, halt(fmt.Sprintf("the model's answer was not valid after %d repairs: %s", repairs, wrong))
		}
		repairs++
		k.report.Findings = append(k.report.Findings, "sent back for repair: "+wrong)
		next.Text = "That answer cannot be used:\n" + quoted("problems", wrong) + "Reply again, with only the JSON object."
		k.prompt.Exchanges = append(k.prompt.Exchanges, next)
	}
}

func (k *talk) caps() pods.Allowance { return k.turn.Current.Budget.Caps().Turn }

func (k *talk) timeLeft() time.Duration {
	now := k.turn.Now
	return k.caps().Time.After(now, time.UTC).Sub(now) - k.spent
}

func turnCap(what any) halt {
	return halt(fmt.Sprintf("the turn's cap of %v is met (budget.turn in pod.yaml)", what))
}

func (k *talk) use(ctx context.Context, calls []connectors.ToolCall) ([]connectors.ToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, k.timeLeft())
	defer cancel()
	defer func(began time.Time) { k.spent += time.Since(began) }(time.Now())
	results := make([]connectors.ToolResult, len(calls))
	for i, call := range calls {
		if len(k.kit.log) >= maxToolCalls {
			return nil, halt(fmt.Sprintf("the model called tools more than %d times in one turn", maxToolCalls))
		}
		results[i] = k.kit.call(ctx, call)
	}
	return results, nil
}

// want is the most that the next call may use of what the turn has left.
func (k *talk) want() (cases.Use, error) {
	caps, used := k.caps(), k.report.Use
	want := cases.Use{Calls: 1, Input: reckon(k.prompt), Time: k.timeLeft()}
	want.Output = min(replyTokens, caps.Tokens-used.Input-used.Output-want.Input)
	switch {
	case used.Calls >= caps.Calls:
		return want, turnCap(fmt.Sprintf("%d calls", caps.Calls))
	case want.Output <= 0:
		return want, turnCap(fmt.Sprintf("%d tokens", caps.Tokens))
	case want.Time <= 0:
		return want, turnCap(caps.Time)
	}
	return want, nil
}

func (k *talk) ask(ctx context.Context) (connectors.Reply, error) {
	want, err := k.want()
	if err != nil {
		return connectors.Reply{}, err
	}
	granted, settle, err := k.turn.Books.Reserve(ctx, k.turn.Current, want)
	if met, ok := errors.AsType[cases.Refusal](err); ok {
		err = halt(met)
	}
	if err != nil {
		return connectors.Reply{}, err
	}
	k.prompt.MaxTokens, k.report.Offered = granted.Output, k.kit.names()
	limited, cancel := context.WithTimeout(ctx, granted.Time)
	defer cancel()
	began := time.Now()
	reply, err := k.turn.Model.Ask(limited, k.prompt)
	used := cases.Use{Calls: 1, Input: max(reply.Input, 0), Output: max(reply.Output, 0), Time: time.Since(began)}
	if errors.Is(err, connectors.ErrTimeout) || err != nil && limited.Err() != nil {
		used.Input = want.Input // the provider may have read it all
	}
	k.report.Use, k.spent = k.report.Use.Plus(used), k.spent+used.Time
	// A reservation that cannot be settled counts in full, so the reply need not be lost.
	_ = settle(used)
	switch {
	case err == nil:
		return reply, k.ended(reply, want, granted)
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case limited.Err() != nil && granted.Time < want.Time:
		return reply, halt("the day's cap on time is met (budget.day in pod.yaml)")
	case limited.Err() != nil:
		return reply, turnCap(k.caps().Time)
	}
	return reply, sorted(err)
}

// ended says why a reply that came cannot be used.
func (k *talk) ended(reply connectors.Reply, want, granted cases.Use) error {
	switch {
	case reply.Stop == connectors.Declined:
		return halt("the model declined to answer")
	case reply.Stop != connectors.CutOff:
		return nil
	case granted.Output < want.Output:
		return halt("the model's reply was cut off at the day's cap on tokens (budget.day in pod.yaml)")
	case want.Output < replyTokens:
		return "the model's reply was cut off, as " + turnCap(fmt.Sprintf("%d tokens", k.caps().Tokens))
	}
	return halt("the model's reply was cut off")
}

// sorted tells the errors that may pass from those that will not.
func sorted(err error) error {
	switch {
	case errors.Is(err, connectors.ErrBlind):
		return errBlind
	case errors.Is(err, connectors.ErrRefused):
		return halt("the model's server turned the request down: " + clip(err.Error(), 300))
	case errors.Is(err, connectors.ErrBusy), errors.Is(err, connectors.ErrTimeout):
		return delay{err}
	}
	return delay{fmt.Errorf("the model could not be reached: %w", err)}
}

func reckon(p connectors.Prompt) int {
	size, images := len(p.System), 0
	for _, tool := range p.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	for _, e := range p.Exchanges {
		size, images = size+len(e.Text), images+len(e.Images)
		for _, r := range e.Results {
			size += len(r.Text)
		}
		if e.Reply != nil {
			size += e.Reply.Output * bytesAToken
		}
	}
	return size/bytesAToken + images*tokensAnImage
}
