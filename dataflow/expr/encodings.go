package expr

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"html"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/zeebo/xxh3"

	"sluice/dataflow/column"
)

func init() {
	define("Hashes and encodings", []*Function{{
		Name: "HashCode", Signature: "HashCode(value, ...)", Aliases: []string{"Hash", "Checksum"},
		Help:     "An integer from 0 up that is the same for equal values, on every machine. It is the upper 63 bits of the XXH3 of the values' plain texts, without trailing zeros and with a zero byte between them; a null is the byte 255. It keeps no secret.",
		Examples: []Example{{`HashCode("")`, "1622210670741801569"}, {`HashCode(1.50, "a") = HashCode(1.5, "a")`, "true"}},
		takes:    []param{anyValue}, repeats: true, gives: column.Integer,
		kernel: everyRow(func(r *row) {
			buffer := cached[[]byte](r.step)
			text := (*buffer)[:0]
			for _, v := range r.in {
				switch {
				case v.IsNull(r.i):
					text = append(text, 255)
				case v.Type.Kind == column.Decimal:
					text = v.Dec(r.i).Trim().Append(text)
				default:
					text = column.Spelling{}.Append(text, v, r.i)
				}
				text = append(text, 0)
			}
			*buffer = text
			r.setInteger(int64(xxh3.Hash(text[:len(text)-1]) >> 1))
		}),
	},
		digest("Md5", "md5($1)", "MD5", md5.New, "900150983cd24fb0d6963f7d28e17f72"),
		digest("Sha1", "sha1($1)", "SHA-1", sha1.New, "a9993e364706816aba3e25717850c26c9cd0d89d"),
		digest("Sha256", "sha2($1, 256)", "SHA-256", sha256.New, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
		digest("Sha512", "sha2($1, 512)", "SHA-512", sha512.New, "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"),
		{
			Name: "HmacSha256", Signature: "HmacSha256(value, key)", Aliases: []string{"Hmac", "Pseudonymize"},
			Help:     "A digest in hexadecimal that nobody can work out without the key. Give the key as a parameter, so that the flow does not hold it.",
			Examples: []Example{{`HmacSha256("what do ya want for nothing?", "Jefe")`, "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"}},
			sql:      hmacSQL,
			takes:    []param{someBytes, someBytes}, gives: column.Text, each: func(r *row) { r.setDigest(hmac.New(sha256.New, r.text(1))) },
		}, {
			Name: "Crc32", Signature: "Crc32(value)", Help: "The CRC-32 of a binary value or of text in UTF-8, as zip files have it.",
			Examples: []Example{{`Crc32("123456789")`, "3421780262"}},
			sql:      "crc32($1)",
			takes:    []param{someBytes}, gives: column.Integer, each: func(r *row) { r.setInteger(int64(crc32.ChecksumIEEE(r.text(0)))) },
		}, {
			Name: "Uuid", Signature: "Uuid(name)", Aliases: []string{"Guid", "NewGuid", "Uuid5"}, Help: "The UUID of a name, which is always the same: version 5, in the namespace for URLs.",
			Examples: []Example{{`Uuid("order/1")`, "a67c5985-b9c1-5ff5-a369-541b0b6d7db6"}},
			sql:      uuidSQL,
			takes:    []param{aText}, gives: column.Text, each: appending(appendUUID),
		}, {
			Name: "Base64Encode", Signature: "Base64Encode(value)", Aliases: []string{"Base64", "To_Base64"}, Help: "A binary value, or text in UTF-8, as Base64.",
			Examples: []Example{{`Base64Encode("Zoë")`, "Wm/Dqw=="}},
			sql:      `regexp_replace(base64($1), r'\s', '')`,
			takes:    []param{someBytes}, gives: column.Text, fails: true, each: encoding(base64.StdEncoding.AppendEncode),
		}, {
			Name: "Base64Decode", Signature: "Base64Decode(text)", Aliases: []string{"UnBase64", "From_Base64"}, Help: "The text that Base64 stands for, in either alphabet, with or without padding.",
			Examples: []Example{{`Base64Decode("Wm/Dqw==")`, "Zoë"}, {`Base64Decode("Wm_Dqw")`, "Zoë"}},
			sql:      `IF($1 RLIKE r'^(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}(?:==)?|[A-Za-z0-9+/]{3}=?)?\z', try_validate_utf8(CAST(unbase64($1) AS STRING)), NULL)`,
			takes:    []param{aText}, gives: column.Text, fails: true,
			each: decoding("Base64", func(to, text []byte) ([]byte, error) {
				alphabet := base64.RawStdEncoding
				if bytes.ContainsAny(text, "-_") {
					alphabet = base64.RawURLEncoding
				}
				return alphabet.AppendDecode(to, bytes.TrimRight(text, "=\r\n"))
			}),
		}, {
			Name: "HexEncode", Signature: "HexEncode(value)", Aliases: []string{"Hex"}, Help: "A binary value, or text in UTF-8, in hexadecimal.",
			Examples: []Example{{`HexEncode("Zoë")`, "5a6fc3ab"}},
			sql:      "lower(hex($1))",
			takes:    []param{someBytes}, gives: column.Text, fails: true, each: encoding(hex.AppendEncode),
		}, {
			Name: "HexDecode", Signature: "HexDecode(text)", Aliases: []string{"Unhex"}, Help: "The text that hexadecimal digits stand for.",
			Examples: []Example{{`HexDecode("5A6FC3AB")`, "Zoë"}},
			sql:      `IF($1 RLIKE r'^(?:\p{XDigit}{2})*+\z', try_validate_utf8(CAST(unhex($1) AS STRING)), NULL)`,
			takes:    []param{aText}, gives: column.Text, fails: true, each: decoding("hexadecimal", hex.AppendDecode),
		}, {
			Name: "UrlEncode", Signature: "UrlEncode(text)", Aliases: []string{"EncodeUrl"}, Help: "The text with percent signs, safe in any part of a URL.",
			Examples: []Example{{`UrlEncode("a b&c/é")`, "a%20b%26c%2F%C3%A9"}},
			sql:      "replace(replace(replace(url_encode($1), '+', '%20'), '*', '%2A'), '%7E', '~')",
			takes:    []param{aText}, gives: column.Text, fails: true,
			each: encoding(func(to, text []byte) []byte {
				return append(to, strings.ReplaceAll(url.QueryEscape(string(text)), "+", "%20")...)
			}),
		}, {
			Name: "UrlDecode", Signature: "UrlDecode(text)", Aliases: []string{"DecodeUrl"}, Help: "The reverse of UrlEncode. A plus sign is a space, as in a query.",
			Examples: []Example{{`UrlDecode("a+b%26%C3%A9")`, "a b&é"}},
			sql:      urlDecodeSQL("$1"),
			takes:    []param{aText}, gives: column.Text, fails: true,
			each: decoding("encoded for a URL", func(to, text []byte) ([]byte, error) {
				plain, err := url.QueryUnescape(string(text))
				return append(to, plain...), err
			}),
		}, {
			Name: "UrlHost", Signature: "UrlHost(url)", Aliases: []string{"Domain", "GetUrlHost"}, Help: "The host of a URL, in lower case and without a port. Null if it has none.",
			Examples: []Example{{`UrlHost("https://Shop.example.org:8080/a?b=1")`, "shop.example.org"}, {`UrlHost("/a")`, "null"}},
			sql:      "IF($1 RLIKE r'^" + plainURL + `\z', lower(regexp_extract($1, r'//([\w.-]+)')), NULL)`,
			takes:    []param{aText}, gives: column.Text, fails: true,
			each: withURL(func(r *row, u *url.URL) { r.setFound([]byte(strings.ToLower(u.Hostname())), u.Host != "") }),
		}, {
			Name: "UrlParameter", Signature: "UrlParameter(url, name)", Aliases: []string{"Parse_Url"}, Help: "The first value of a parameter in a URL's query. Null if it has none.",
			Examples: []Example{{`UrlParameter("https://example.org/?q=caf%C3%A9&n=1", "q")`, "café"}},
			takes:    []param{aText, aText}, gives: column.Text, fails: true,
			sql: urlDecodeSQL(parameterSQL), sqlDoubt: "NOT $1 RLIKE r'^" + plainURL + `\z' OR $1 RLIKE '[?&][^=&]*[%+]' OR ` + parameterSQL + " IS NOT NULL AND " + urlDecodeSQL(parameterSQL) + " IS NULL OR $2 RLIKE '^$$|[=&]'",
			each: withURL(func(r *row, u *url.URL) {
				query, err := url.ParseQuery(u.RawQuery)
				if name := string(r.text(1)); query.Has(name) || err == nil {
					r.setFound([]byte(query.Get(name)), query.Has(name))
				} else {
					r.fail("the query of the URL cannot be read: " + err.Error())
				}
			}),
		}, {
			Name: "HtmlEscape", Signature: "HtmlEscape(text)", Aliases: []string{"XmlEscape"}, Help: "The text with entities for the characters that HTML and XML give a meaning.",
			Examples: []Example{{`HtmlEscape("a < b & c")`, "a &lt; b &amp; c"}},
			sql:      `replace(replace(replace(replace(replace($1, '&', '&amp;'), '<', '&lt;'), '>', '&gt;'), '"', '&#34;'), chr(39), '&#39;')`,
			takes:    []param{aText}, gives: column.Text, fails: true,
			each: encoding(func(to, text []byte) []byte { return append(to, html.EscapeString(string(text))...) }),
		}, {
			Name: "HtmlUnescape", Signature: "HtmlUnescape(text)", Help: "The text with characters for HTML's entities.",
			Examples: []Example{{`HtmlUnescape("caf&eacute; &#8364;")`, "café €"}},
			sql:      `IF($1 RLIKE '&(?!(?:amp|lt|gt|quot);| )', NULL, replace(replace(replace(replace($1, '&lt;', '<'), '&gt;', '>'), '&quot;', '"'), '&amp;', '&'))`,
			takes:    []param{aText}, gives: column.Text, each: onString(html.UnescapeString),
		},
	})
}

func digest(name, sql, standard string, start func() hash.Hash, ofABC string) *Function {
	return &Function{
		Name: name, Signature: name + "(value)", Help: "The " + standard + " of a binary value or of text in UTF-8, in hexadecimal.",
		Examples: []Example{{name + `("abc")`, ofABC}},
		sql:      sql,
		takes:    []param{someBytes}, gives: column.Text,
		each: func(r *row) {
			h := cached[hash.Hash](r.step)
			if *h == nil {
				*h = start()
			}
			r.setDigest(*h)
		},
	}
}

func (r *row) setDigest(h hash.Hash) {
	h.Reset()
	h.Write(r.text(0))
	var sum [sha512.Size]byte
	size := copy(sum[:], h.Sum(r.to.Bytes)[len(r.to.Bytes):]) // by way of the vector, so that nothing is allocated
	r.setAppended(hex.AppendEncode(r.to.Bytes, sum[:size]))
}

func appendUUID(to, name []byte) []byte {
	return append(to, uuid.NewSHA1(uuid.NameSpaceURL, name).String()...)
}

// encoding is appending for functions whose results are longer than their arguments.
func encoding(encode func(to, text []byte) []byte) func(*row) {
	return func(r *row) {
		if grown := encode(r.to.Bytes, r.text(0)); r.hasRoom(len(grown) - len(r.to.Bytes)) {
			r.setAppended(grown)
		}
	}
}

func decoding(form string, decode func(to, text []byte) ([]byte, error)) func(*row) {
	return func(r *row) {
		if grown, err := decode(r.to.Bytes, r.text(0)); err != nil {
			r.fail(column.Quote(string(r.text(0))) + " is not " + form)
		} else {
			r.setAppended(grown)
			r.needText()
		}
	}
}

// needText fails the row if its result is bytes that are no text.
func (r *row) needText() {
	if !utf8.Valid(r.to.Text(r.i)) {
		r.fail(column.Quote(string(r.text(0))) + " stands for bytes that are not text in UTF-8")
	}
}

func withURL(compute func(*row, *url.URL)) func(*row) {
	return func(r *row) {
		if u, err := url.Parse(strings.TrimSpace(string(r.text(0)))); err != nil {
			r.fail(column.Quote(string(r.text(0))) + " is not a URL")
		} else {
			compute(r, u)
			r.needText()
		}
	}
}

const (
	hmacSQL = "IF(octet_length($2) <= 64, sha2(concat(" + hmacKeySQL + "92), 2, '0')), '')), unhex(sha2(concat(" + hmacKeySQL + "54), 2, '0')), '')), CAST($1 AS BINARY)), 256))), 256), NULL)"
	// hmacKeySQL is the start of a padded key, up to the number that each byte is mixed with.
	hmacKeySQL = "unhex(array_join(transform(regexp_extract_all(rpad(hex($2), 128, '0'), '..', 0), x -> lpad(hex(CAST(conv(x, 16, 10) AS INT) ^ "
	uuidSQL    = "transform(array(sha1(concat(X'6ba7b8119dad11d180b400c04fd430c8', CAST($1 AS BINARY)))), x -> concat_ws('-', left(x, 8), substr(x, 9, 4), '5' || substr(x, 14, 3), " +
		"translate(substr(x, 17, 1), '01234567cdef', '89ab89ab89ab') || substr(x, 18, 3), substr(x, 21, 12)))[0]"
	parameterSQL = "substr(get(filter(split(regexp_extract($1, '[?](.*)'), '&'), x -> startswith(x || '=', $2 || '=')), 0), length($2) + 2)"
	// plainURL matches the addresses that no reader could refuse.
	plainURL = `[a-z]+://[\w.-]+(?::\d+)?(?:[/?](?:[\w.~/?&=+,:@-]|%\p{XDigit}{2})*+)?`
)

// urlDecodeSQL is null where Java would put in a replacement character.
func urlDecodeSQL(text string) string {
	return strings.ReplaceAll(`IF(# RLIKE r'%(?!\p{XDigit}{2})' OR try_url_decode(#) RLIKE r'\x{fffd}', NULL, try_url_decode(#))`, "#", text)
}
