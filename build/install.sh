#!/bin/sh
# Installs Switchboard for this user, or under PREFIX. With --remove it takes the same files away, and leaves your data.
set -eu
case ${1-} in
"" | --remove) ;;
*) echo "Usage: [PREFIX=FOLDER] install.sh [--remove]" >&2 && exit 2 ;;
esac
prefix=${PREFIX:-$HOME/.local}
case $prefix in /*) ;; *) prefix=$PWD/$prefix ;; esac
cd "$(dirname "$0")"

# A program that is running cannot be written to, so every file is removed first.
rm -rf "$prefix/share/doc/switchboard"
find bin share -type f | while IFS= read -r file; do rm -f "$prefix/$file"; done
if [ -d Switchboard.app ]; then rm -rf "$HOME/Applications/Switchboard.app"; fi
if [ "${1-}" = --remove ]; then
	echo "Removed Switchboard from $prefix. Your data folder is still there."
	exit
fi

mkdir -p "$prefix"
cp -R bin share "$prefix"
if [ -d Switchboard.app ]; then
	mkdir -p "$HOME/Applications"
	cp -R Switchboard.app "$HOME/Applications"
else
	# A launcher's PATH may lack the prefix. The entry's format escapes a path once for quoting and once as a string.
	program=$(printf %s "$prefix/bin/switchboard-desktop" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
	entry=share/applications/switchboard.desktop
	{ grep -v '^Exec=' "$entry" && printf 'Exec="%s"\n' "$program"; } >"$prefix/$entry"
fi

echo "Installed Switchboard in $prefix. Open it from your launcher."
case :$PATH: in
*:"$prefix/bin":*) ;;
*) echo "Add $prefix/bin to PATH to use the switchboard command." ;;
esac
