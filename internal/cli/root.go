// Package cli is the gleaner command, one file for each subcommand.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/text"
)

// exitCode is an error that sets the exit code and prints nothing, for a command that has already reported the problem.
type exitCode int

const (
	exitFindings exitCode = 1
	exitFailure  exitCode = 2
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// app is what all commands share.
type app struct {
	stdin          *input
	stdout, stderr io.Writer
	kube           *genericclioptions.ConfigFlags
	// contexts has every --context. The connection flags keep only the last.
	contexts []string
	// verbosity is klog's -v. From 1 on, scripts' prints are shown.
	verbosity int
}

// Main runs the program and returns its exit code.
func Main() int {
	keepHeapSmall()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	return Run(ctx, os.Args, os.Stdin, os.Stdout, os.Stderr)
}

// Run runs one command line, whose first word is the program's name.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	program := strings.TrimSuffix(filepath.Base(args[0]), ".exe")
	args = args[1:]
	if program == "manager" && (len(args) == 0 || strings.HasPrefix(args[0], "-")) {
		// k8s-cleaner's manifests start /manager with the controller's flags.
		args = append([]string{"controller"}, args...)
	}
	root := NewCommand(stdin, stdout, stderr)
	if program == "kubectl-gleaner" {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl gleaner"}
	}
	fitHelp(root, render.TerminalWidth(stdout))
	helpWithMistakes(root)
	root.SetArgs(joinVerbosity(args))

	var code exitCode
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
	case errors.As(err, &code):
	default:
		fmt.Fprintln(stderr, "error:", strings.Join(strings.Fields(text.Line(err.Error())), " "))
		code = exitFailure
	}
	return int(code)
}

// NewCommand returns the whole command tree.
func NewCommand(stdin io.Reader, stdout, stderr io.Writer) *cobra.Command {
	a := &app{stdin: &input{source: stdin}, stdout: stdout, stderr: stderr, kube: genericclioptions.NewConfigFlags(true)}
	root := &cobra.Command{
		Use:           "gleaner",
		Short:         "Find what deployment tools leave behind in a Kubernetes cluster",
		SilenceErrors: true,
		SilenceUsage:  true,
		Example: `  gleaner scan
  gleaner explain secret/old-token -n shop
  gleaner clean unused-configmaps -n shop --dry-run`,
		Version: versionLine(),
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			// Without a logger, controller-runtime prints a stack trace after 30 seconds. Only the first SetLogger takes effect, so the
			// controller sets its own.
			if command.Name() != "controller" {
				log.SetLogger(logr.New(log.NullLogSink{}))
			}
			a.stdin.done = command.Context().Done()
			return refuseEmptyValues(command)
		},
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	a.kube.AddFlags(root.PersistentFlags())
	a.collectContexts(root.PersistentFlags())
	root.PersistentFlags().IntVarP(&a.verbosity, "v", "v", 0, "Log level; -v alone is 1, which shows what scripts print")
	root.PersistentFlags().Lookup("v").NoOptDefVal = "1"

	addGroup(root, "Find:", a.scanCommand(), a.explainCommand(), a.keepCommand(), a.previewCommand(), a.recordCommand())
	addGroup(root, "Delete and undo:", a.cleanCommand(), a.backupsCommand(), a.restoreCommand())
	addGroup(root, "Write policies:", a.policiesCommand(), a.lintCommand(), a.testCommand())
	addGroup(root, "Run in a cluster:", a.controllerCommand(), a.runCommand(), a.reportCommand(), a.dashboardCommand())
	root.AddCommand(a.versionCommand())
	a.completeFlags(root)
	return root
}

// addGroup lists commands under one heading of the help.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// joinVerbosity lets -v stand alone and also take klog's level as the next word, which pflag cannot.
func joinVerbosity(args []string) []string {
	joined := make([]string, 0, len(args))
	for _, arg := range args {
		last := len(joined) - 1
		if last >= 0 && (joined[last] == "-v" || joined[last] == "--v") && arg != "" && strings.Trim(arg, "0123456789") == "" {
			joined[last] += "=" + arg
			continue
		}
		joined = append(joined, arg)
	}
	return joined
}

// warn writes one line to stderr.
func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.stderr, "warning:", text.Line(fmt.Sprintf(format, args...)))
}
