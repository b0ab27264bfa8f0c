<!-- Written by `python -m generator` from the tools' declarations. -->
<macros>
    <xml name="--calls">
        <param argument="--calls" type="data" format="tabular,tsv,csv" optional="true" label="Calls" help="@REQUIRED@ Loci by cell types, 1 for open and 0 for closed." />
    </xml>
    <xml name="--tree">
        <param argument="--tree" type="data" format="newick,csv,tabular,tsv,txt" optional="true" label="Lineage tree" help="@REQUIRED@ One parent,child pair on each line, or Newick. Spell the cell types as your samples do." />
    </xml>
    <xml name="--min-size">
        <param argument="--min-size" type="integer" min="1" optional="true" label="Least loci in an index set" help="If empty, chosen from the sizes of the sets." />
    </xml>
    <xml name="other_options">
        <param argument="--order" type="text" optional="true" label="Order of the cell types in the index" help="Any may be left out. Put commas between the names. If empty, the tree's order, with parents before children; else that of the columns.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--sub-lineage" type="text" optional="true" label="Index only this part of the lineage" help="A node, such as CMP, keeps it and its descendants. Further ones keep only the branches through them. Put commas between the names.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--cell-types" type="text" optional="true" label="Names of the cell types" help="Only for matrices without a header: one for each column. Put commas between the names.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="sets.tsv" token_name="sets">
        <data name="@NAME@" format="tabular" from_work_dir="out/sets.tsv" label="Sizes of the index sets on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="group,size,open_count,open_in,label" />
            </actions>
        </data>
    </xml>
    <xml name="groups.tsv" token_name="groups">
        <data name="@NAME@" format="tabular" from_work_dir="out/groups.tsv" label="Index sets on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,group" />
            </actions>
        </data>
    </xml>
    <token name="@LINK_INPUTS@"><![CDATA[
#silent $boxes.append(('--calls', 'Calls', [$calls], 'file', True))
#if $lineage.source == 'history'
    #silent $boxes.append(('--tree', 'Lineage tree', [$lineage.tree], 'file', True))
#end if
@LINK_FILES@
    ]]></token>
    <token name="@COMMAND@"><![CDATA[
chromlineage snapshot-index
@FILE_OPTIONS@
#if str($min_size)
    --min-size $min_size
#end if
#if $advanced.order
    --order $quote(str($advanced.order))
#end if
#if $advanced.sub_lineage
    --sub-lineage $quote(str($advanced.sub_lineage))
#end if
#if $advanced.cell_types
    --cell-types $quote(str($advanced.cell_types))
#end if
@THREADS@
    ]]></token>
</macros>
