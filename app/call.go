package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"oriel/app/internal/client"
	"oriel/app/internal/config"
	"oriel/engine"
	"oriel/engine/lenient"
	"oriel/handlers/door"
)

func callCommand() *cobra.Command {
	caller := door.Caller{Surface: "cli"}
	var call client.Call
	var instruction, save string
	command := &cobra.Command{
		Use:   "call ACTION [ARGS_JSON]",
		Short: "Make one call at the agent's door",
		Long: `Make one call at the agent's door and print its answer as JSON, without the picture.
It fills in the actor, the request id and the open session, and exits 0 only when the
answer is ok. With - for ARGS_JSON it reads them from stdin. ORIEL_DOOR_URL says where the door is.

With an action, --help lists its arguments. The actions:` + actionList(),
		Example: `  oriel call status
  oriel call ask_dad '{"console": "practice", "title": "Lantern", "wait": 25}'
  oriel call open_play '{"console": "practice", "title": "Lantern"}' --instruction "Go on, play Lantern"
  oriel call play '{"steps": [{"tap": "cross"}]}' --save screen.jpg`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, words []string) error {
			c, err := client.New(config.DoorURL(), caller)
			if err != nil {
				return err
			}
			call.Action = words[0]
			if command.Flags().Changed("instruction") {
				call.Publish, call.Instruction = true, instruction
			}
			action, unknown := door.Find(call.Action)
			if unknown != nil {
				action = &door.Action{} // The door refuses it, and keeps the receipt.
			}
			args, err := callArguments(words[1:], command.InOrStdin())
			if err != nil && action.Effect != door.Stop {
				return err
			}
			ctx := interruptible(command)
			var answer engine.Answer
			call.Args = args
			if action.Audience == door.Session {
				answer, err = callPlay(ctx, c, call, args, save != "")
			} else {
				answer, err = c.Do(ctx, call)
			}
			if err != nil {
				return err
			}
			return showAnswer(command.OutOrStdout(), answer, save)
		},
	}
	flags := command.Flags()
	flags.StringVar(&instruction, "instruction", "", "the owner's `words`, as one whole message; publishes the call")
	flags.StringVar(&save, "save", "", "write the answer's picture to this `file`, as JPEG")
	flags.StringVar(&call.RequestID, "request-id", "", "use this `id`, so that running the command again cannot act twice")
	flags.StringSliceVar(&call.Heard, "heard", nil, "the `ids` of the owner's messages in from_dad that have been read")
	callerFlags(command, &caller)
	for _, entry := range door.Catalogue() {
		command.ValidArgs = append(command.ValidArgs, cobra.CompletionWithDesc(entry.Name, entry.Summary))
	}
	usual := command.HelpFunc()
	command.SetHelpFunc(func(command *cobra.Command, words []string) {
		if !describeAction(command, command.Flags().Arg(0)) {
			usual(command, words)
		}
	})
	return command
}

// describeAction prints an action's part of the catalogue, if there is such an action.
func describeAction(command *cobra.Command, name string) bool {
	action, err := door.Find(name)
	if err != nil {
		return false
	}
	say(command, "%s\n", action.Summary)
	for _, field := range action.Entry().Fields() {
		if field.Name == "session" { // The command fills it in.
			continue
		}
		if field.Required {
			field.Type += ", required"
		}
		say(command, "  %s (%s)\n      %s", field.Name, field.Type, field.Description)
	}
	example := "'" + action.BareExample() + "'"
	if action.Audience == door.Others {
		example += ` --instruction "THE OWNER'S WORDS"`
	}
	say(command, "\nExample:\n  oriel call %s %s", action.Name, example)
	return true
}

func callerFlags(command *cobra.Command, caller *door.Caller) {
	flags := command.Flags()
	flags.StringVar(&caller.Name, "name", "pippa", "the agent's `name`, which is stamped on all that it does")
	flags.StringVar(&caller.Brain, "brain", "", "the `model` behind the agent, for the log")
	flags.StringVar(&caller.Conversation, "conversation", "", "the conversation's `id`, for the log")
}

func actionList() (list string) {
	for i, entry := range door.Catalogue() {
		if i%6 == 0 {
			list += "\n "
		}
		list += " " + entry.Name
	}
	return list
}

func callArguments(typed []string, stdin io.Reader) (args json.RawMessage, err error) {
	var text []byte
	if len(typed) > 0 {
		text = []byte(typed[0])
	}
	if string(text) == "-" {
		text, err = io.ReadAll(io.LimitReader(stdin, 2<<20)) // This is past the door's limit, so the door refuses more.
		if err != nil {
			return nil, err
		}
	}
	args, err = lenient.JSON(text)
	if err != nil {
		return nil, fmt.Errorf(`ARGS_JSON is %w. Put it in single quotes, as in '{"steps": [{"tap": "cross"}]}'`, err)
	}
	return args, nil
}

func callPlay(ctx context.Context, c *client.Client, call client.Call, args json.RawMessage, look bool) (engine.Answer, error) {
	if _, given := lenient.Without(args, "session"); given == nil {
		session, err := c.OpenSession(ctx)
		if err != nil {
			return engine.Answer{}, err
		}
		args = client.With(args, "session", session)
	}
	if look {
		args = client.With(args, "look", true)
	}
	call.Args = args
	return c.Play(ctx, call)
}

func showAnswer(out io.Writer, answer engine.Answer, save string) error {
	type picture struct {
		ID     string `json:"id,omitempty"`
		MIME   string `json:"mime"`
		Width  int    `json:"width"`
		Height int    `json:"height"`
	}
	shown := struct {
		engine.Answer
		Image *picture `json:"image,omitempty"`
	}{Answer: answer}
	if image := answer.Image; image != nil {
		shown.Image = &picture{image.ID, image.MIME, image.Width, image.Height}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	switch err := encoder.Encode(shown); {
	case err != nil:
		return err
	case !answer.OK:
		return exitCode(1)
	case save == "":
		return nil
	case answer.Image == nil:
		return errors.New("the call was made, but its answer has no picture to save")
	}
	return os.WriteFile(save, answer.Image.Bytes, 0o600)
}
