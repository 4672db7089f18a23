-- A sitting at Neovim, through its own commands. An error leaves it to exit with status 1.

local function line(n) return vim.fn.getline(n) end
local function text() return table.concat(vim.fn.getline(1, '$'), '\n') end
local function await(what, condition)
  assert(vim.wait(20000, condition, 5), 'no ' .. what .. ' in:\n' .. text() .. '\n' .. vim.inspect(vim.diagnostic.get(0)))
end
local function goTo(word) assert(vim.fn.search('\\V' .. word, 'cw') > 0, word) end

local messages = {}
vim.lsp.handlers['window/showMessage'] = function(_, params) table.insert(messages, params.message) end

local function act(title)
  vim.ui.select = function(items, options, choose)
    for _, item in ipairs(items) do
      if options.format_item(item):find(title, 1, true) then return choose(item) end
    end
  end
  vim.lsp.buf.code_action()
end

local function command(title, result)
  messages = {}
  act(title)
  await('message', function() return #messages > 0 end)
  assert(messages[1]:find(result, 1, true), messages[1])
end

-- The file has CRLF line ends, and a character of two UTF-16 units before the fault.
vim.fn.writefile(vim.tbl_map(function(l) return l .. '\r' end, {
  '# RUN: touch %S/ran',
  '# RUN: mirrun -run-pass=dead-mi-elimination %s | FileCheck %s',
  '--- |',
  '  target triple = "x86_64--"',
  '  define void @f() { ret void }',
  '...',
  '---',
  'name: f',
  'tracksRegLiveness: true',
  'body: |',
  '  bb.0:',
  '    liveins: $edi',
  '    %0:gr32 = COPY     $edi',
  '    %1:gr32 = /* 😀 */ ADD32rrr %0, %0, implicit-def dead $eflags',
  '    $eax = COPY %1',
  '    RET64 implicit $eax',
  '...',
}), 'a test.mir')
vim.cmd('edit a\\ test.mir')

await('diagnostic', function() return #vim.diagnostic.get(0) == 1 end)
local fault = vim.diagnostic.get(0)[1]
assert(line(fault.lnum + 1):sub(fault.col + 1, fault.end_col) == 'ADD32rrr', vim.inspect(fault))

goTo('ADD32rrr')
act('did you mean ADD32rr?')
await('fix', function() return line(14):find('*/ ADD32rr %0', 1, true) and #vim.diagnostic.get(0) == 0 end)

goTo('%0,')
vim.lsp.buf.rename('input')
await('rename', function() return line(14):find('ADD32rr %input, %input,', 1, true) and line(13):find('%input:gr32', 1, true) end)

-- Completion answers only in insert mode, so the keys wait there for the menu.
vim.fn.append(14, '    %2:gr32 = MOV32ri6')
goTo('MOV32ri6')
function AwaitMenu()
  await('menu', function() return #vim.fn.complete_info().items > 0 end)
  return ''
end
vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes('A<C-x><C-o><Cmd>lua AwaitMenu()<CR> 7<Esc>', true, false, true), 'tx', false)
assert(line(15) == '    %2:gr32 = MOV32ri64 7', line(15))
vim.fn.setline(15, '    %2:gr32 = MOV32ri 7')

local format = vim.lsp.buf.format or vim.lsp.buf.formatting
format()
await('formatting', function() return line(13) == '    %input:gr32 = COPY $edi' end)

command('Run test', 'save a test.mir first')
vim.cmd('write')
assert(vim.fn.filereadable('ran') == 0, 'a RUN line ran unasked')
command('Run test', 'a test.mir failed')
assert(vim.fn.filereadable('ran') == 1)
command('Update CHECK lines', 'a test.mir updated')
assert(text():find('CHECK-NEXT', 1, true) and not text():find('\r') and vim.bo.modified, text())
vim.cmd('write')
command('Run test', 'a test.mir passed')
command('Validate', 'functions: 1 proved')

vim.cmd('qall')
