package notify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"gleaner.dev/gleaner/internal/text"
)

const (
	mailBodyBytes   = 64 << 10
	implicitTLSPort = 465
)

// errSomeRefused marks a mail that reached some of its recipients. Its errors hold nothing from a Secret.
var errSomeRefused = errors.New("the others got the mail, but the server refused")

func (n *Notifier) postMail(ctx context.Context, settings secret, m message) error {
	if err := settings.require("SMTP_RECIPIENTS", "SMTP_SENDER", "SMTP_HOST"); err != nil {
		return err
	}
	email, err := composeMail(settings, m)
	if err != nil {
		return err
	}
	server, err := n.mailServer(settings, email.GetFrom()[0].Address)
	if err != nil {
		return err
	}
	var refused []string
	attempts := 0
	err = retry(ctx, n.options.RetryPause, func() (err error) {
		attempts++
		refused, err = n.sendMail(ctx, server, email, attempts == maxAttempts)
		return err
	})
	if err == nil && len(refused) > 0 {
		return fmt.Errorf("%w: %s", errSomeRefused, text.Some(refused, 10))
	}
	return err
}

// sendMail gives the mail to the recipients that the server accepts, and describes the others. The library's own Send
// gives up at the first refusal. Until the last attempt, a temporary refusal postpones the mail for everyone.
func (n *Notifier) sendMail(ctx context.Context, server *mail.Client, email *mail.Msg, last bool) ([]string, error) {
	sender, err := email.GetSender(false)
	if err != nil {
		return nil, err
	}
	recipients, err := email.GetRecipients()
	if err != nil {
		return nil, err
	}
	session, err := server.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return nil, markTemporary(err)
	}
	defer func() {
		// By now the mail is accepted or has failed, so an error while closing does not matter.
		_ = session.Quit()
		_ = session.Close()
	}()
	if err := errors.Join(session.UpdateDeadline(n.options.Timeout/maxAttempts), session.Mail(sender)); err != nil {
		return nil, markTemporary(err)
	}
	var refused []string
	for i, recipient := range recipients {
		err := session.Rcpt(recipient)
		if err == nil {
			continue
		}
		reply, answered := errors.AsType[*textproto.Error](err)
		if !answered || reply.Code/100 == 4 && !last || len(refused) == len(recipients)-1 {
			return nil, markTemporary(err)
		}
		// The address comes from a Secret and the reply may quote it, so only its place and the code are given.
		refused = append(refused, fmt.Sprintf("recipient %d (SMTP %d)", i+1, reply.Code))
	}
	data, err := session.Data()
	if err != nil {
		return nil, markTemporary(err)
	}
	if _, err := email.WriteTo(data); err != nil {
		return nil, err
	}
	err = data.Close()
	if _, answered := errors.AsType[*textproto.Error](err); answered {
		return nil, markTemporary(err)
	}
	// Without an answer the mail may have arrived, so it is not sent again.
	return refused, err
}

// markTemporary marks a 4xx reply or a network failure as worth another attempt.
func markTemporary(err error) error {
	reply, answered := errors.AsType[*textproto.Error](err)
	if _, unreachable := errors.AsType[*net.OpError](err); unreachable || answered && reply.Code/100 == 4 {
		return temporaryError{error: err}
	}
	return err
}

func composeMail(settings secret, m message) (*mail.Msg, error) {
	email := mail.NewMsg(mail.WithNoDefaultUserAgent())
	for _, field := range []struct {
		key    string
		header mail.AddrHeader
	}{{"SMTP_SENDER", mail.HeaderFrom}, {"SMTP_RECIPIENTS", mail.HeaderTo}, {"SMTP_CC", mail.HeaderCc}, {"SMTP_BCC", mail.HeaderBcc}} {
		if settings.values[field.key] == "" {
			continue
		}
		addresses, err := netmail.ParseAddressList(strings.Join(strings.Fields(settings.values[field.key]), " "))
		if err != nil || len(addresses) == 0 {
			return nil, fmt.Errorf("%s in the Secret %s is not a comma-separated list of mail addresses", field.key, settings.name)
		}
		email.SetAddrHeaderFromMailAddress(field.header, addresses...)
	}
	email.Subject(m.headline)
	email.SetGenHeader("Auto-Submitted", "auto-generated")
	email.SetBodyString(mail.TypeTextPlain, m.headline+"\n\n"+m.write(plainText(), "\n", mailBodyBytes)+"\n")
	report, err := m.attachment()
	if err != nil {
		return nil, err
	}
	return email, email.AttachReader(attachmentName, bytes.NewReader(report), mail.WithFileContentType("application/json"))
}

func (n *Notifier) mailServer(settings secret, sender string) (*mail.Client, error) {
	host := settings.values["SMTP_HOST"]
	port, err := strconv.ParseUint(cmp.Or(settings.values["SMTP_PORT"], "587"), 10, 16)
	if err != nil {
		return nil, fmt.Errorf("SMTP_PORT in the Secret %s is not a port number", settings.name)
	}
	if n.options.CheckHost != nil {
		if err := n.options.CheckHost(&url.URL{Host: net.JoinHostPort(host, strconv.FormatUint(port, 10))}); err != nil {
			return nil, err
		}
	}
	options := []mail.Option{mail.WithPort(int(port)), mail.WithTLSPolicy(mail.TLSOpportunistic), mail.WithTimeout(n.options.Timeout / maxAttempts)}
	if port == implicitTLSPort {
		options = append(options, mail.WithSSL())
	}
	if n.options.TLS != nil {
		config := n.options.TLS.Clone()
		config.ServerName = host
		options = append(options, mail.WithTLSConfig(config))
	}
	if password := settings.values["SMTP_PASSWORD"]; password != "" {
		// PLAIN and LOGIN send the password only over TLS or to localhost, and CRAM-MD5 never sends it.
		options = append(options, mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin, mail.SMTPAuthCramMD5),
			mail.WithUsername(cmp.Or(settings.values["SMTP_USERNAME"], sender)), mail.WithPassword(password))
	}
	return mail.NewClient(host, options...)
}
