create table pages(url text primary key, title text, size int) without rowid;
create table visits(page text, visitor int, seconds real, at int);
create index by_visitor on visits(visitor, at);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 3000)
  insert into pages select '/docs/' || (i % 41) || '/' || i, printf('Page %d of %x', i, i * 977), i * 7717 % 90000 from n;
with recursive n(i, p) as (select 1, 1 union all select i + 1, (i * i + 13 * i) % 3000 + 1 from n where i < 25000)
  insert into visits select '/docs/' || (p % 41) || '/' || p, i * 2749 % 1800, i * 53 % 600 / 10.0, i * 3 from n;
select substr(url, 1, 8) part, avg(seconds), max(size) from visits join pages on page = url group by part having count(*) > 9 order by 2, 1 limit 3;
select count(*) from visits a where exists (select 1 from visits b where b.visitor = a.visitor and b.at > a.at and b.seconds > 50);
delete from visits where page in (select url from pages where title like '%f3%' or size < 9000);
update visits set visitor = visitor + 1 where seconds > 45;
select visitor, count(*) n from visits group by visitor order by n desc, visitor limit 3;
