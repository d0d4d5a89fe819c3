package properties

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/job"
)

// This file has the settings of the connection form, and the connection that they make.

func (c *connectionForm) declare() {
	choices := func(pairs ...string) (all []component.Choice) {
		for pair := range slices.Chunk(pairs, 2) {
			all = append(all, component.Choice{Value: pair[0], Label: pair[1]})
		}
		return all
	}
	var providers, places []component.Choice
	var paths []component.Setting
	for _, p := range c.providers {
		providers = append(providers, component.Choice{Value: p.Scheme, Label: p.Title})
		if p.IsLocal() {
			paths = append(paths, component.Setting{Key: p.PathTitle, Label: p.PathTitle, Editor: component.PathEditor, Help: "A destination that creates its table also creates the file."})
		} else if p.PathTitle != "" && component.IndexOf(paths, p.PathTitle) < 0 {
			paths = append(paths, component.Setting{Key: p.PathTitle, Label: p.PathTitle, Help: "Its name on the server."})
		}
	}
	if places = choices(forAll, "For all my flows"); c.outer.hasFile || c.old.Name != "" && !c.old.Own {
		places = append(places, choices(besideFlow, "Beside this flow")...)
	}
	if c.inline {
		places = append(places, choices(inFlow, "In this flow, without a name")...)
	}
	choice := func(key, label, help string, choices []component.Choice) component.Setting {
		return component.Setting{Key: key, Label: label, Help: help, Editor: component.ChoiceEditor, Choices: choices, Default: choices[0].Value, Required: true}
	}
	file := func(key, label, help string) component.Setting {
		return component.Setting{Key: key, Label: label, Help: help, Editor: component.PathEditor}
	}
	c.settings = slices.Concat([]component.Setting{
		{Key: "name", Label: "Name", Help: "Flows use the connection by this name, and a run can give it another address."},
		choice("provider", "Provider", "The kind of system.", providers),
		choice("keep", "Keep it", "Beside the flow it is in connections.yaml, for all flows in that folder and for whoever gets the folder. The password never is.", places),
		{Key: "host", Label: "Host", Section: "Server", Help: "The server's name or IP address."},
		{Key: "port", Label: "Port", Help: "Left out, it is the provider's usual one."},
	}, paths, []component.Setting{
		{Key: "user", Label: "User", Section: "Login", Help: "For a directory, the whole name to bind as."},
		choice("secret", "The password is", "A flow never holds a password. For a scheduled run, an environment variable is the usual way.",
			choices(inKeyring, "In the system's keyring", inVariable, "In an environment variable", untilClose, "Kept until Sluice closes")),
		{Key: "password", Label: "Password", Help: "It is only ever sent to this host and port, for this user. Nothing is stored before OK."},
		{Key: "variable", Label: "Variable's name", Help: "Set that variable before Sluice starts."},
		file("key", "SSH key", "The file of a private key. The password is then its passphrase."),
		file("known_hosts", "Known hosts", "A file with the server's key. Left out, it is ~/.ssh/known_hosts."),
		choice("tls", "TLS", "Unless the server is on this machine, it must prove itself with a certificate for its host name.",
			choices("", "Automatic", string(connect.Verify), "Verified", string(connect.Unverified), "Not verified", string(connect.Off), "Off")),
		file("ca", "Certificate authority", "A PEM file of the authorities to trust, in place of the system's."),
		{Key: "timeout", Label: "Time limit", Help: "For each call, such as 30s, 5m or 2h."},
	})
}

func (c *connectionForm) start() {
	old := c.old.WithFiles(func(path string) string { return component.Literal(NearPath(c.folder, path)) })
	values := map[string]string{
		"name": cmp.Or(old.Name, c.name), "host": old.Host, old.PathTitle: old.Path, "user": old.User, "password": c.password, "variable": old.PasswordEnv,
		"key": old.Key, "known_hosts": old.KnownHosts, "tls": string(old.TLS), "ca": old.CA,
	}
	for key, is := range map[[2]string]bool{
		{"provider", old.Scheme}: slices.Contains(c.providers, old.Provider), {"port", strconv.Itoa(old.OwnPort)}: old.OwnPort > 0,
		{"timeout", connect.Span(old.Timeout)}: old.Timeout > 0, {"secret", inVariable}: old.PasswordEnv != "",
		{"keep", inFlow}: c.asAddress, {"keep", besideFlow}: old.Name != "" && !c.old.Own,
	} {
		if is {
			values[key[0]] = key[1]
		}
	}
	for _, s := range c.settings {
		c.values = c.values.With(s.Key, plain(s, textOrAbsent(values[s.Key])))
	}
}

// text is empty for a setting that is not shown.
func (c *connectionForm) text(key string) string {
	if at := component.IndexOf(c.settings, key); at >= 0 && c.needs(key) {
		return cmp.Or(strings.TrimSpace(c.values.Get(key).Text), c.settings[at].Default)
	}
	return ""
}

func (c *connectionForm) provider() connect.Provider {
	return c.providers[slices.IndexFunc(c.providers, func(p connect.Provider) bool { return p.Scheme == c.text("provider") })]
}

func (c *connectionForm) needs(key string) bool {
	switch key {
	case "provider", "keep", "timeout":
		return true
	case "name":
		return c.text("keep") != inFlow
	case "host", "port", "user", "secret":
		return !c.provider().IsLocal()
	case "password", "variable":
		return c.needs("secret") && (c.text("secret") == inVariable) == (key == "variable")
	case "key", "known_hosts":
		return c.provider().Scheme == "sftp"
	case "tls":
		return c.needs("host") && (!c.needs("key") || c.old.TLS != "")
	case "ca":
		return c.needs("tls") && !c.needs("key") && c.text("tls") != string(connect.Off)
	}
	return key == c.provider().PathTitle
}

func (c *connectionForm) propose() {
	automatic, _ := c.read()
	automatic.TLS = ""
	c.files.Save = automatic.IsLocal()
	c.proposed = absent.With("port", dataflow.Text(strconv.Itoa(automatic.Port))).With("tls", dataflow.Text(string(automatic.Security()))).
		With("timeout", dataflow.Text(connect.Span(connect.DefaultTimeout)))
}

// read returns the connection as far as it is right, and what is not.
func (c *connectionForm) read() (read connect.Connection, problems []job.Problem) {
	p := c.provider()
	refuse := func(wrong bool, key, cause string) {
		if wrong && c.needs(key) {
			problems = append(problems, job.Problem{Level: component.Invalid, Setting: key, Cause: cause})
		}
	}
	port, noPort := strconv.ParseUint(cmp.Or(c.text("port"), "0"), 10, 16)
	timeout, noTimeout := time.ParseDuration(cmp.Or(c.text("timeout"), "0"))
	read = connect.Connection{
		Name: c.text("name"), Provider: p, Host: strings.Trim(c.text("host"), "[]"), OwnPort: int(port), Path: c.text(p.PathTitle), User: c.text("user"), PasswordEnv: c.text("variable"),
		TLS: connect.Security(c.text("tls")), CA: c.text("ca"), Key: c.text("key"), KnownHosts: c.text("known_hosts"), Timeout: timeout,
	}.WithFiles(func(path string) string { return strings.ReplaceAll(path, "$${", "${") }).In(c.folder)
	host, _ := connect.Parse(connect.Connection{Provider: p, Host: read.Host}.Address())
	refuse(read.Host == "", "host", "it needs a host")
	refuse(host.Host != read.Host || strings.Count(read.Host, ":") == 1, "host", "write only the name or the IP address")
	refuse(noPort != nil, "port", "a port is a number up to 65535")
	refuse(p.IsLocal() && read.Path == "", p.PathTitle, "it needs a file")
	refuse(p.IsLocal() && strings.Contains(read.Path, "?"), p.PathTitle, "an address cannot name a file with a ? in its path")
	refuse(read.User == "" && c.typedPassword() != "", "user", "a password needs a user")
	refuse(read.PasswordEnv == "" || strings.ContainsFunc(read.PasswordEnv, isNoNameOfVariable), "variable", "give a name, such as SHOP_PASSWORD, and not the password")
	refuse(p.Wrapped && read.TLS == connect.Off, "tls", "this provider always has TLS")
	refuse(noTimeout != nil || timeout < 0, "timeout", "write it as 30s, 5m or 2h")
	return read, problems
}

func isNoNameOfVariable(r rune) bool {
	return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}

func (c *connectionForm) typedPassword() string {
	if !c.needs("password") {
		return ""
	}
	return c.values.Get("password").Text
}
