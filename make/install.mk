# `make install`, `make uninstall` and `make deb`. Sets and themes are built into the program; the
# installed copies are examples to start one's own from.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
DOCDIR := $(DATADIR)/doc/pmutop

# Each is SOURCE=DESTINATION.
INSTALLED_PROGRAMS := $(foreach name,pmutop pmutop-lesson,$(BUILD)/$(name)=$(BINDIR)/$(name))
INSTALLED_DATA := \
	$(foreach page,$(wildcard man/*),$(page)=$(DATADIR)/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	$(foreach file,README.md $(wildcard docs/*),$(file)=$(DOCDIR)/$(file)) \
	$(foreach file,$(DATA) $(wildcard contrib/* lessons/*),$(file)=$(DOCDIR)/examples/$(file)) \
	completions/pmutop.bash=$(DATADIR)/bash-completion/completions/pmutop \
	completions/pmutop.zsh=$(or $(ZSHDIR),$(DATADIR)/zsh/site-functions)/_pmutop

.PHONY: install uninstall deb

install: all
	@for pair in $(INSTALLED_PROGRAMS); do install -vD -m 755 $${pair%=*} "$(DESTDIR)$${pair#*=}" || exit; done
	@for pair in $(INSTALLED_DATA); do install -D -m 644 $${pair%=*} "$(DESTDIR)$${pair#*=}" || exit; done

uninstall:
	@for pair in $(INSTALLED_PROGRAMS) $(INSTALLED_DATA); do rm -f "$(DESTDIR)$${pair#*=}"; done
	@[ ! -d "$(DESTDIR)$(DOCDIR)" ] || find "$(DESTDIR)$(DOCDIR)" -type d -empty -delete

# Built from a copy, since dpkg-buildpackage writes beside the tree. The result is in $(BUILD)/deb.
deb:
	@scripts/deps build bpf deb
	rm -rf $(BUILD)/deb && mkdir -p $(BUILD)/deb/pmutop
	cp -R $(filter-out build% tests,$(wildcard *)) $(BUILD)/deb/pmutop
	cd $(BUILD)/deb/pmutop && env -u MAKEFLAGS -u BUILD dpkg-buildpackage --build=binary --no-sign
