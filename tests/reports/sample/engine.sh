#!/bin/sh
# An engine for a toy syntax, in which a file is the name of one topic. It has a fault for each
# kind of result that a report must show, unless MENDED is set.
map() {
    printf '<topicMap>\n<topic number="1">\n<itemIdentifiers>\n<locator>#t</locator>\n</itemIdentifiers>\n'
    printf '<name number="1">\n<value>%s</value>\n<type topicref="1"></type>\n</name>\n' "$1"
    printf '</topic>\n</topicMap>\n'
}
name=$(cat "$1")
case "${MENDED:+mended }$name" in
    Tosca | Turandot | Known | Disputed) map "$(printf '%s' "$name" | tr '[:upper:]' '[:lower:]')" ;;
    Windows) map "$name" | awk '{ printf "%s\r\n", $0 }' ;;
    Noisy)
        # shellcheck disable=SC2016 # The backticks are meant as text.
        printf '=1+1 \000\033[31m\357\277\277 ]]></pre><script>alert(1)</script> ``` | "\n```\n# noise\n' >&2
        printf '\000\377</failure><img src=x>\n```\n# noise\n'
        ;;
    '!crash') echo 'out of luck' >&2 && exit 3 ;;
    '!unnoticed') map "$name" ;;
    *!*) echo 'a name cannot hold an exclamation mark' >&2 && exit 65 ;;
    *) map "$name" ;;
esac
