project('reverse', 'cuda')

test('whole_block', executable('reverse', 'test.cu'))
